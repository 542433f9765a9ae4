"""What the benchmarks share: the binary, a scratch folder, and how figures are shown."""

import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target" / "release" / "phrasemark"
WORK = ROOT / "target" / "bench"


def phrasemark(*arguments: object) -> Any:
    """Runs a command and returns its JSON."""
    command = [str(BINARY), *map(str, arguments), "--json", "--quiet"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def values(results: Any, dataset: str, system: str, metric: str) -> list[float]:
    """One row of a results.json."""
    wanted = (dataset, system, metric)
    (row,) = (row for row in results["results"] if (row["dataset"], row["system"], row["metric"]) == wanted)
    return list(row["values"])


def spread(numbers: list[float], decimals: int = 2) -> str:
    """The median, with the least and the greatest if there are several."""
    median, low, high = (f"{n:,.{decimals}f}" for n in (statistics.median(numbers), min(numbers), max(numbers)))
    return f"{median} ({low} to {high})" if len(numbers) > 1 else median


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)
