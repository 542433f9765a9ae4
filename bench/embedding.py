"""The embedded packages beside the command line and spaCy: speed, the time of one call, memory, and size.

Needs Linux, spaCy and en_core_web_md, and what `.ci/embedding` builds. `--only` takes `speed`, `memory` or `size`.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import string
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, product
from pathlib import Path

from common import BINARY, ROOT, WORK, phrasemark, publish, spread, table, timed, turns
from tagging_cost import cores, theirs, write_raw_text

RUNNERS = ROOT / "tests" / "embedding"
C_PREFIX = WORK / "c"
NODE_PROJECT = WORK / "node"
COMMAND_LINE = "Command line"
SENTENCE = "Ada Lovelace met Charles Babbage in London in June 1833."
SENTENCE_CALLS = 1000
CLASSIFIER_COPIES = 15
# A shared machine's speed wanders by a third within a minute, so there are many short turns.
TURNS = 11
BATCH = 100
MEMORY_CHECKPOINTS = [100_000, 1_000_000]

Command = Sequence[object]


def runners() -> dict[str, Command]:
    timed(ROOT / "scripts" / "install-c", C_PREFIX)
    linking = [f"-I{C_PREFIX}/include", f"-L{C_PREFIX}/lib", "-lphrasemark_c", f"-Wl,-rpath,{C_PREFIX}/lib"]
    timed("cc", "-O2", RUNNERS / "runner.c", *linking, "-o", C_PREFIX / "runner")
    shutil.rmtree(NODE_PROJECT, ignore_errors=True)
    timed("npm", "install", "--offline", "--prefix", NODE_PROJECT, *(ROOT / "target" / "npm").glob("*.tgz"))
    return {
        "Rust": [BINARY.with_name("phrasemark-runner")],
        "C": [C_PREFIX / "runner"],
        "Python": [ROOT / "target" / "python-tools" / "bin" / "python", RUNNERS / "runner.py"],
        "WebAssembly in Node": ["node", shutil.copy(RUNNERS / "runner.mjs", NODE_PROJECT)],
    }


def seconds_after_start(command: Command, lines: list[str]) -> float:
    """The time of a process that reads these lines, less that of one that reads just the first."""

    def seconds(lines: list[str]) -> float:
        file = WORK / "embedding.in"
        file.write_text("".join(f"{line}\n" for line in lines))
        with file.open() as stdin, (WORK / "embedding.out").open("w+") as stdout:
            start = time.perf_counter()
            subprocess.run(list(map(str, command)), stdin=stdin, stdout=stdout, check=True)
            elapsed = time.perf_counter() - start
            stdout.seek(0)
            assert sum(1 for _ in stdout) == len(lines)
        return elapsed

    return seconds([lines[0], *lines]) - seconds(lines[:1])


def rates(commands: dict[str, Command], texts: list[str], units: int) -> dict[str, list[float]]:
    """Each command's units a second."""
    records = [json.dumps({"text": text}) for text in texts]
    lines = [re.sub("[%\t\n\r]", lambda match: f"%{ord(match[0]):02X}", text) for text in texts]
    work = {
        name: partial(seconds_after_start, command, records if name == COMMAND_LINE else lines)
        for name, command in commands.items()
    }
    return {name: [units / seconds for seconds in times] for name, times in turns(work, TURNS).items()}


def speed() -> None:
    packages = runners()

    def commands(*arguments: object) -> dict[str, Command]:
        return {name: [*runner, *arguments] for name, runner in packages.items()}

    raw = WORK / "raw.txt"
    tokens = write_raw_text(raw)
    documents = raw.read_text().splitlines()
    model = WORK / "banking.classifier"
    phrasemark("classify", "train", "data:banking77/train.csv", "-o", model)
    answers = timed(BINARY, "classify", "predict", model, "data:banking77/test.csv", "--json").out
    queries = [json.loads(line)["text"] for line in answers.splitlines()] * CLASSIFIER_COPIES
    flags = ["--json", "--quiet", "--threads", 1]
    with cores(1):
        taggers = {COMMAND_LINE: [BINARY, "ner", "tag", *flags], **commands("tag", "english", BATCH)}
        tagging = rates(taggers, documents, tokens)
        spacy = tokens / theirs(raw).tagging_seconds
        calls = rates(commands("tag", "english", 1), [SENTENCE] * SENTENCE_CALLS, SENTENCE_CALLS)
        predict = [BINARY, "classify", "predict", model, *flags]
        classifying = rates({COMMAND_LINE: predict, **commands("classify", model, 1000)}, queries, len(queries))

    def share(by_name: dict[str, list[float]], name: str) -> str:
        pairs = zip(by_name[name], by_name[COMMAND_LINE], strict=True)
        return f"{statistics.median(own / whole for own, whole in pairs):.0%}"

    rows = [
        [
            name,
            spread(tagging[name], 0),
            share(tagging, name),
            f"{statistics.median(tagging[name]) / spacy:.1f}",
            f"{1000 / statistics.median(calls[name]):.2f}" if name in calls else "",
            f"{statistics.median(classifying[name]):,.0f}",
            share(classifying, name),
        ]
        for name in tagging
    ]
    header = ["From", "Tokens tagged a second", "Share", "Times spaCy", "One sentence, ms"]
    publish("embedded-speed", table([*header, "Texts classified a second", "Share"], rows))


def new_words() -> Iterator[str]:
    return ("".join(letters).title() for letters in product(string.ascii_lowercase, repeat=5))


def peaks(runner: Command) -> list[str]:
    """A process's peak memory at each checkpoint, in MB."""
    command = list(map(str, [*runner, "tag", "english", 1]))
    found = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        assert process.stdin
        words = new_words()
        for done, calls in zip([0, *MEMORY_CHECKPOINTS], MEMORY_CHECKPOINTS, strict=False):
            process.stdin.writelines(f"Ask {word}\n" for word in islice(words, calls - done))
            process.stdin.flush()
            (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            found.append(f"{1024 * int(kilobytes) / 1e6:.1f}")
    assert process.returncode == 0
    return found


def memory() -> None:
    rows = [[name, *peaks(runner)] for name, runner in runners().items()]
    header = ["From", *(f"Peak after {calls:,} calls, MB" for calls in MEMORY_CHECKPOINTS)]
    publish("embedded-memory", table(header, rows))


def size() -> None:
    models = sum(file.stat().st_size for file in (ROOT / "crates" / "english").glob("*.bin"))

    def without_models(binary: Path) -> str:
        timed("strip", binary, "-o", WORK / "stripped")
        return f"{((WORK / 'stripped').stat().st_size - models) / 1e6:.2f}"

    with tempfile.TemporaryDirectory() as target:
        build = ["cargo", "build", "--release", "--locked", "-p", "phrasemark-example", "--target-dir", target]
        os.chdir(ROOT)
        seconds = timed(*build).seconds
        example = without_models(Path(target) / "release" / "phrasemark-example")
    timed(ROOT / "scripts" / "install-c", C_PREFIX)
    (module,) = (ROOT / "javascript" / "dist").rglob("*.wasm")
    rows = [
        ["The Rust example, with Cargo's default release profile", example, f"{seconds:.0f}"],
        ["The shared C library", without_models(C_PREFIX / "lib" / "libphrasemark_c.so"), ""],
        ["The WebAssembly module", f"{module.stat().st_size / 1e6:.2f}", ""],
    ]
    publish("embedded-size", table(["Built", "Stripped, without the model, MB", "Cold build on two cores, s"], rows))


def main() -> None:
    parts = {"speed": speed, "memory": memory, "size": size}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().only:
        parts[name]()


if __name__ == "__main__":
    main()
