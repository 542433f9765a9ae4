"""Keyword arguments. Each fills the field of a Rust request that the command's flag of the same name does."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Sequence[Path]


class Global(TypedDict, total=False):
    threads: int
    simd: str
    cache: Path
    mirror: Path
    offline: bool


class Training(Global, total=False):
    model: str
    dim: int
    window: int
    epochs: int
    min_count: int
    negative: int
    sample: float
    learning_rate: float
    seed: int
    shards: int
    subwords: bool
    buckets: int
    objective: str
    batch: int
    batch_tokens: int
    candidates: int
    within_phrases: bool
    skip: int
    max_skip_bigrams: int
    count_memory: int
    lexicon: Paths
    filter: bool
    format: str
    text_field: str
    phrases: Paths
    boundaries: str
    threshold: float
    lowercase: bool
    zero_digits: bool
    drop_repeats: bool
    max_tokens: int
    allow_truncated: bool
    phrase_column: int | str
    phrase_separator: str
    output: Path
    to: str
    checkpoint_every: float
    restart: bool


class LabelLayout(TypedDict, total=False):
    token_column: int | str
    tag_column: int | str
    comments: bool
    delimiter: str
    sentence_column: int | str
    layout: str
    quotes: str
    header: str
    offsets: str
    tag_names: str | Sequence[str]
    ignore_types: str | Sequence[str]


class LabelReading(LabelLayout, total=False):
    text_field: str


class TaggerTraining(Global, LabelReading, total=False):
    epochs: int
    hidden: int
    batch: int
    dropout: float
    learning_rate: float
    without: str | Sequence[str]
    no_base: bool
    no_augmentation: bool
    full_precision: bool
    seed: int
    output: Path
    checkpoint_every: float
    restart: bool


class Scoring(Global, LabelLayout, total=False):
    profile: Path
    set: Mapping[str, Any]
    seeds: int
    ner_train: Path
    ner_dev: Path
    ner_test: Paths
    coref: Paths
    text_column: int | str | Sequence[int | str]
    label_column: int | str
    separator: str


class Evaluation(Scoring, total=False):
    train: Path
    dev: Path
    test: Path
    text_field: str
    epochs: int
    questions: Path
    cap: int
    exact_case: bool
    pairs: Path
    phrases: Path
    folds: int
    combine: bool
    align: bool
    export: Path
    save: Path


class Comparison(Scoring, total=False):
    only: str | Sequence[str]
    shared_vocab: bool
    pairs_train: Path
    pairs_test: Path


class TextReading(Global, total=False):
    layout: str
    text_column: str | int | Sequence[str | int]
    label_column: str | int
    label_separator: str
    separator: str
    header: str
    quotes: str
    whole_labels: bool
    split: str | Sequence[str]


class LabelComparison(TextReading, total=False):
    pred_column: str | int
    none_label: str
    examples: int


class TagComparison(Global, LabelReading, total=False):
    pred_column: str | int
    by_sentence: bool
    examples: int


KEYWORDS = {
    name
    for options in (Training, TaggerTraining, Evaluation, Comparison, LabelComparison, TagComparison)
    for name in options.__annotations__
} | {"cost", "max_megabytes", "no_base"}


def toml(value: Any) -> str:
    """A value as a profile spells it."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml(key)} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    if hasattr(value, "tolist"):
        return toml(value.tolist())
    return json.dumps(value, ensure_ascii=False, default=os.fspath)


def given_options(options: Mapping[str, Any], known: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, all of which must be among `known`. None or False leaves one at its default."""
    if unknown := sorted(set(options) - set(known)):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}; the options are {', '.join(sorted(known))}")
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    if isinstance(given.get("set"), Mapping):
        given["set"] = [f"{key}={toml(value)}" for key, value in given["set"].items()]
    if isinstance(given.get("tag_names"), list | tuple):
        given["tag_names"] = ",".join(given["tag_names"])
    return given
