"""Verdicts on any systems' predictions, from memory or from files."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from . import _native
from ._checks import is_path
from ._labels import labels_of
from ._options import LabelComparison, TagComparison, given_options
from ._rows import Labels, is_collection, items_of, label_name, text_rows
from ._watch import Watch


class Verdicts(dict[str, Any]):
    """What `compare --json` prints, as a dict. Printing it gives the command's text."""

    text: str

    @classmethod
    def _of(cls, fields: str, text: str) -> "Verdicts":
        verdicts = cls(json.loads(fields))
        verdicts.text = text
        return verdicts

    def __repr__(self) -> str:
        return self.text


def compare_labels(
    gold: Any, systems: Mapping[str, Any], *, texts: Any = None, **options: Unpack[LabelComparison]
) -> Verdicts:
    """Tests the first system's predicted labels against each other's, as `phrasemark classify compare` does.

    `gold`, and each system's predictions, are a path or a label for each row. For several seeds, give a
    system a list of those. `texts` are shown with the examples on which the systems part.
    """
    given = given_options(options, LabelComparison.__annotations__)
    if "none_label" in given:
        given["none_label"] = label_name(given["none_label"])
    native_gold = answers_of(gold, "gold")
    if texts is not None:
        rows = text_rows(texts, "texts")
        if is_path(gold) or len(rows) != len(native_gold):
            raise ValueError("texts go with gold labels in memory, and there must be one for each")
        native_gold = [(row, labels) for row, (_, labels) in zip(rows, native_gold, strict=True)]
    row_count = None if is_path(gold) else len(native_gold)
    runs = [
        (name, [answers_of(run, name) for run in label_runs(system, name, row_count)])
        for name, system in named(systems)
    ]
    with Watch(False) as watch:
        return Verdicts._of(*_native.compare_labels(watch, native_gold, runs, given))


def compare_tags(gold: Any, systems: Mapping[str, Any], **options: Unpack[TagComparison]) -> Verdicts:
    """Tests the first system's predicted entities against each other's, as `phrasemark ner compare` does.

    `gold`, and each system's predictions, are a path, a list of tags for each sentence, or examples as
    `Tagger.train` takes them. For several seeds, give a system a list of those.
    """
    given = given_options(options, TagComparison.__annotations__)
    gold = gold if is_path(gold) else with_tokens(list(gold), [])
    tokens = [] if is_path(gold) else [tokens_of(example) for example in gold]
    runs = [
        (name, [labels_of(run if is_path(run) else with_tokens(run, tokens), name) for run in tag_runs(system)])
        for name, system in named(systems)
    ]
    with Watch(False) as watch:
        return Verdicts._of(*_native.compare_tags(watch, labels_of(gold, "gold"), runs, given))


def named(systems: Any) -> list[tuple[str, Any]]:
    if not isinstance(systems, Mapping):
        raise TypeError("systems is no mapping; name each, as in {'mine': predictions, 'theirs': 'theirs.txt'}")
    return [(str(name), system) for name, system in systems.items()]


def answers_of(value: Any, name: str) -> Any:
    return value if is_path(value) else [([], labels) for labels in Labels(value, name).names()]


def is_file_name(value: Any) -> bool:
    """A string in a list may be a label or a path, and is a path if there is such a file."""
    return is_path(value) and (not isinstance(value, str) or os.path.isfile(value))


def label_runs(system: Any, name: str, row_count: int | None) -> list[Any]:
    """A system's runs. A list is taken for several runs if each item is a file, or has a label for each row."""
    if is_path(system):
        return [system]
    items = items_of(system, name, "a label for each row, or a list of those for each seed")

    def is_run(item: Any) -> bool:
        if is_path(item) or not hasattr(item, "__len__"):
            return is_file_name(item)
        return len(item) == row_count if row_count else len(item) > len(items)

    return items if items and len(items) != row_count and all(map(is_run, items)) else [system]


def is_tag_list(value: Any) -> bool:
    return is_collection(value) and all(isinstance(tag, str) for tag in value)


def is_example(value: Any) -> bool:
    """Whether it is one sentence or document, and not a run of them."""
    if isinstance(value, Mapping) or is_tag_list(value):
        return True
    if not is_collection(value) or len(value) != 2:
        return False
    content, labels = value
    # A run of two sentences looks like (tokens, tags), but its first item holds tags too.
    holds_tokens = is_tag_list(content) and any(item != "O" and item[1:2] != "-" for item in content)
    return isinstance(content, str) or (holds_tokens and is_tag_list(labels))


def tag_runs(system: Any) -> list[Any]:
    if is_path(system):
        return [system]
    items = list(system)
    return [items] if any(map(is_example, items)) else items


def tokens_of(example: Any) -> Any:
    content = example.get("tokens") if isinstance(example, Mapping) else example[0]
    return None if isinstance(content, str) else content


def with_tokens(examples: Iterable[Any], tokens: list[Any]) -> list[Any]:
    """Gives each bare list of tags the gold tokens, or else each token's number."""
    filled = []
    for index, example in enumerate(examples):
        if is_tag_list(example):
            known = tokens[index] if index < len(tokens) else None
            fits = known is not None and len(known) == len(example)
            example = (known if fits else [f"token{number}" for number in range(1, len(example) + 1)], example)
        filled.append(example)
    return filled
