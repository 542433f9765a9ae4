"""Kills `train` and `ner train` at random moments, and holds what they end with to an unbroken run's bytes."""

import random
import signal
import subprocess
import time
from pathlib import Path

from common import BINARY, WORK, encoded, publish, table, timed

KILLS, INTERRUPTS = 100, 10


def torment(name: str, command: list[object], out: Path) -> list[str]:
    line = [*map(str, [BINARY, *command, "-o", out, "--quiet", "--checkpoint-every", 0.1])]
    longest = timed(*line, "--restart").seconds / 4
    expected, rng, checkpoint = out.read_bytes(), random.Random(1), Path(f"{out}.checkpoint")
    signals = [signal.SIGKILL] * KILLS + [signal.SIGINT] * INTERRUPTS
    rng.shuffle(signals)
    finished, slowest = 0, 0.0
    while True:
        out.unlink(missing_ok=True)
        had_checkpoint = checkpoint.exists()
        process = subprocess.Popen([*line, "--threads", str(rng.choice([1, 2, 8]))], stdout=subprocess.DEVNULL)
        try:
            assert process.wait(rng.uniform(0.02, longest) if signals else None) == 0
        except subprocess.TimeoutExpired:
            start = time.perf_counter()
            process.send_signal(sent := signals.pop())
            process.wait()
            slowest = max(slowest, time.perf_counter() - start if sent == signal.SIGINT else 0)
        if out.exists():
            assert out.read_bytes() == expected, f"{name} ended with other bytes"
            finished += 1
            if not signals:
                return [name, str(KILLS), str(finished), f"{slowest:.2f}"]
        else:
            assert checkpoint.exists() or not had_checkpoint, f"{name} lost its checkpoint"


def main() -> None:
    vectors, train = WORK / "killed.bin", "data:wikigold"
    rows = [
        torment("`train`", ["train", encoded(15_000_000), "--model", "sphrase-r", "--epochs", 1], vectors),
        torment("`ner train`", ["ner", "train", train, "--vectors", vectors, "--epochs", 2], WORK / "killed.tagger"),
    ]
    publish(
        "kills", table(["Command", "Kills", "Runs ended, all with the same bytes", "Slowest Ctrl-C, seconds"], rows)
    )


if __name__ == "__main__":
    main()
