"""Training one tagger on two threads against one, with AVX2."""

from functools import partial

from common import WORK, phrasemark, publish, ratio, spread, table, turns

EPOCHS = 5


def seconds(threads: int) -> float:
    """Trains the tagger that `ner train` gives, on CoNLL-2003."""
    files = {file.rsplit("/", 1)[-1]: file for file in phrasemark("data", "fetch", "conll2003")}
    data = [files["eng.train"], "--dev", files["eng.testa"]]
    flags = ["--epochs", EPOCHS, "--simd", "avx2", "--threads", threads, "-o", WORK / f"threads-{threads}.tagger"]
    return float(phrasemark("ner", "train", *data, *flags)["training_seconds"])


def main() -> None:
    times = turns({str(threads): partial(seconds, threads) for threads in [1, 2]})
    assert (WORK / "threads-1.tagger").read_bytes() == (WORK / "threads-2.tagger").read_bytes()
    rows = [[threads, spread(own, 1), ratio(times["1"], own, 2)] for threads, own in times.items()]
    publish("tagger-threads", table(["Threads", "Seconds", "Times one thread"], rows))


if __name__ == "__main__":
    main()
