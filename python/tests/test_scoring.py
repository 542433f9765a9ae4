import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import phrasemark


def trained(seed=1, **options):
    return phrasemark.train("data:sample/corpus.txt", dim=16, sample=0.003, min_count=2, seed=seed, **options)


@pytest.mark.parametrize("task", ["analogy", "similarity", "paraphrase"])
def test_any_form_of_a_table_gets_the_command_lines_scores(cli, task):
    vectors = trained()
    vectors.save("vectors")
    cli(f"eval {task} vectors --profile sample --out run --cache other")
    expected = phrasemark.Results.load("run").records()
    assert expected
    for table in vectors, Path("vectors"), vectors.to_gensim(), (vectors.words, vectors.matrix.astype("f8")):
        assert phrasemark.evaluate(table, task, profile="sample").records() == expected


def test_a_comparison_gives_records_verdicts_and_a_report(cli):
    real = [trained(seed) for seed in (1, 2, 3)]
    noise = [(own.words, np.random.default_rng(at).normal(size=own.matrix.shape)) for at, own in enumerate(real)]
    results = phrasemark.compare(
        {"mine, new=1": real, "noise": noise}, only=["ner"], profile="sample", seeds=3, set={"ner.tagger.epochs": 2}
    )
    scores = pd.DataFrame(results.records()).query("metric == 'f1' and dataset == 'sample'")
    assert scores.query("system == 'noise'").vector_seed.tolist() == [1, 2, 3]
    means = scores.groupby("system").value.mean()
    [verdict] = results.verdicts()
    assert verdict["rival"] == "noise" and verdict["low"] < verdict["difference"] < verdict["high"]
    assert verdict["difference"] == pytest.approx(means["mine, new=1"] - means["noise"], abs=1e-3)
    results.save("run")
    assert json.loads(Path("run/results.json").read_text())["settings"]["ner"]["tagger"]["epochs"] == 2
    assert cli("report run") == str(results)


def test_own_test_sets_are_named_by_flag_or_by_key():
    Path("pets.csv").write_text("cat,dog,9\ncat,car,2\ndog,car,1\n")
    table = (["cat", "dog", "car"], [[1, 0.1], [1, 0], [0, 1]])
    for options in {"pairs": Path("pets.csv")}, {"set": {"similarity.sets": {"pets.csv": Path("pets.csv")}}}:
        first = phrasemark.evaluate(table, "similarity", **options).records()[0]
        assert (first["dataset"], first["metric"], first["value"]) == ("pets.csv", "spearman", 100)


def test_wrong_arguments_are_refused():
    with pytest.raises(TypeError, match="words, matrix"):
        phrasemark.evaluate(np.eye(2), "analogy")
    with pytest.raises(ValueError, match="analogy"):
        phrasemark.evaluate(trained(), "analogies")
    with pytest.raises(ValueError, match="folds"):
        phrasemark.evaluate(trained(), "analogy", folds=3)


def test_a_lexicon_in_memory_is_used_as_the_saved_one_is():
    vectors = trained(model="lexicon", lexicon="data:sample/phrases.txt", lowercase=True)
    vectors.save("vectors")
    records = phrasemark.evaluate(vectors, "paraphrase", profile="sample").records()
    assert "sample-phrases" in {record["dataset"] for record in records}
    assert records == phrasemark.evaluate("vectors", "paraphrase", profile="sample").records()
