"""Refuses arguments that Python would iterate over happily, and that would then be misread."""

import os
from collections.abc import Mapping, Set
from typing import Any


class TextIsNoPathError(FileNotFoundError, TypeError):
    """A string that names no file, and looks like text. Either cause is possible, so it is both errors."""


def is_path(item: object) -> bool:
    return isinstance(item, str | os.PathLike)


def is_data_frame(value: object) -> bool:
    """Whether it is a table of pandas, Polars, Arrow or Hugging Face. Each iterates over something else."""
    return hasattr(value, "columns") or hasattr(value, "column_names")


def require_sequence(value: Any, name: str, wanted: str) -> None:
    """Raises unless iterating over `value` gives its items in order. `wanted` says what to pass."""
    kind = type(value).__name__
    if is_data_frame(value):
        raise TypeError(f"{name} is a {kind}; pass one column of it, such as frame['text'], that holds {wanted}")
    is_iterable = hasattr(value, "__iter__") or hasattr(value, "__getitem__")
    if isinstance(value, Mapping | bytes | bytearray) or not is_iterable:
        raise TypeError(f"{name} is a {kind}; pass {wanted}")


def texts_of(value: Any) -> list[str]:
    """The texts of an argument that is one text or many."""
    if isinstance(value, str):
        return [value]
    require_sequence(value, "text", "a string or a list of strings")
    texts = list(value)
    for index, text in enumerate(texts):
        checked_text(index, text)
    return texts


def checked_text(index: int, text: Any) -> str:
    """One of many texts to tag."""
    if isinstance(text, str):
        return text
    if isinstance(text, list | tuple):
        raise TypeError(f"text {index} is a {type(text).__name__}; pass strings, or give tokens to tag_tokens")
    raise TypeError(f"text {index} is {text!r:.40}; pass only strings, and drop missing values first")


def sentences_of(value: Any) -> list[list[str]]:
    """The tokens of each sentence of an argument."""
    wanted = "a list of tokens for each sentence"
    require_sequence(value, "sentences", wanted)
    sentences = []
    for index, sentence in enumerate(value):
        if isinstance(sentence, str):
            raise TypeError("a sentence is one string; give a list of tokens for each, or use tag")
        if isinstance(sentence, Set):
            raise TypeError(f"sentence {index} is a set, which has no order; pass {wanted}")
        require_sequence(sentence, f"sentence {index}", wanted)
        tokens = list(sentence)
        for token in tokens:
            if not isinstance(token, str):
                raise TypeError(f"sentence {index} holds {token!r:.40}; every token must be a string")
        sentences.append(tokens)
    return sentences


def corpus_path(item: Any) -> str:
    """One of a corpus's paths."""
    if not is_path(item):
        raise TypeError(f"the corpus mixes paths with a {type(item).__name__}; pass only paths, or only sentences")
    if isinstance(item, str) and len(item.split()) > 1 and not os.path.lexists(item):
        remedy = "if it is a sentence, pass each as a list of tokens, as in [text.split() for text in texts]"
        raise TextIsNoPathError(f"{item!r:.60} is taken as a path, and there is no such file; {remedy}")
    return str(os.fspath(item))
