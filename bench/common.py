"""What the benchmarks share: the binary, a scratch folder, taking turns, and the page that shows the figures."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("BENCH_BINARY", ROOT / "target" / "release" / "phrasemark"))
WORK = ROOT / "target" / "bench"
PAGE = ROOT / "docs" / "benchmarks.md"
ROUNDS = int(os.environ.get("BENCH_ROUNDS", 3))
WORK.mkdir(parents=True, exist_ok=True)

T = TypeVar("T")


@dataclass
class Timed:
    seconds: float
    peak: int
    out: str
    err: str


def timed(*command: object, out: Path | None = None) -> Timed:
    """Runs a command that must succeed. GNU time gives its peak memory in bytes, free of this process's own."""
    with tempfile.NamedTemporaryFile("r") as peak, out.open("w") if out else tempfile.TemporaryFile("w+") as stdout:
        start = time.perf_counter()
        line = ["time", "-f", "%M", "-o", peak.name, *map(str, command)]
        done = subprocess.run(line, stdout=stdout, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        stdout.seek(0)
        return Timed(seconds, 1024 * int(peak.read()), "" if out else stdout.read(), done.stderr)


def phrasemark(*arguments: object) -> Any:
    """Runs a command and returns its JSON."""
    return json.loads(timed(BINARY, *arguments, "--json", "--quiet").out)


def tokens(most: int | None = None, marked: bool = False) -> Path:
    """The start of the benchmark corpus as lower-case tokens, which every trainer can read."""
    path = WORK / f"{'marked' if marked else 'plain'}-{most or 'all'}.txt"
    if not path.exists():
        flags = ["--drop-repeats", "--lowercase", "--zero-digits", *(["--max-tokens", most] if most else [])]
        text = timed(BINARY, "corpus", "text", "data:wikipedia", "--format", "wikitext", *flags).out
        path.write_text(text if marked else text.replace("[[", "").replace("]]", ""))
    return path


def turns(work: Mapping[str, Callable[[], T]], rounds: int = ROUNDS) -> dict[str, list[T]]:
    """Runs each in turn, several times over, so that a slow minute falls on all of them."""
    results: dict[str, list[T]] = {name: [] for name in work}
    for _ in range(rounds):
        for name, run in work.items():
            results[name].append(run())
    return results


def values(results: Any, dataset: str, system: str, metric: str) -> list[float]:
    """One row of a results.json."""
    wanted = (dataset, system, metric)
    (row,) = (row for row in results["results"] if (row["dataset"], row["system"], row["metric"]) == wanted)
    return list(row["values"])


def spread(numbers: list[float], decimals: int = 2) -> str:
    """The median, with the least and the greatest if there are several."""
    median, low, high = (f"{n:,.{decimals}f}" for n in (statistics.median(numbers), min(numbers), max(numbers)))
    return f"{median} ({low} to {high})" if low != high else median


def ratio(above: list[float], below: list[float], decimals: int = 1) -> str:
    return f"{statistics.median(above) / statistics.median(below):.{decimals}f}"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def publish(name: str, text: str) -> None:
    """Puts a table between its two marks in the page, and prints it."""
    print(text, flush=True)
    marks = re.compile(f"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    page, found = marks.subn(lambda match: f"{match[1]}\n{text}\n{match[2]}", PAGE.read_text())
    if found != 1:
        raise SystemExit(f"{PAGE} has no place for the table {name}")
    PAGE.write_text(page)


def encoded(most: int | None = None) -> Path:
    """The same tokens with their phrases, as word ids."""
    path = tokens(most, marked=True).with_suffix(".corpus")
    if not path.exists():
        phrasemark("corpus", "encode", tokens(most, marked=True), "--format", "text", "-o", path)
    return path


def epoch(corpus: Path, *flags: object, out: Path = Path(os.devnull)) -> dict[str, float]:
    """Trains for one epoch, and returns the command's figures with those that --verbose gives."""
    run = timed(BINARY, "train", corpus, "-o", out, "--epochs", 1, "--json", "--verbose", *flags)
    (line,) = re.findall(r"epoch 1: (.*)", run.err)
    names = ["epoch", "dealing", "making", "updates", "room"]
    parts = dict(zip(names, map(float, re.findall(r"[\d.]+", line)), strict=True))
    return {**json.loads(run.out), **parts, "wall": run.seconds, "peak": run.peak}


def word_vectors() -> Path:
    """word2vec with the default settings, for the benchmarks of tasks."""
    path = WORK / "words.bin"
    if not path.exists():
        phrasemark("train", encoded(), "-o", path)
    return path
