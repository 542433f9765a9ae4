"""Texts and their labels in memory, as lists, NumPy arrays, or pandas columns and frames."""

import unicodedata
from collections.abc import Set
from typing import Any

import numpy as np

from ._checks import is_data_frame, require_sequence


def is_missing(value: Any) -> bool:
    """Whether it is None, NaN, or pandas' NA."""
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, float) and value != value)


def is_collection(value: Any) -> bool:
    return isinstance(value, list | tuple | Set | np.ndarray)


def items_of(value: Any, name: str, wanted: str) -> list[Any]:
    """The rows of a sequence or a table, as plain Python values."""
    if hasattr(value, "toarray"):  # SciPy
        value = value.toarray()
    elif is_data_frame(value) and hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if isinstance(value, str | Set):
        raise TypeError(f"{name} is a {type(value).__name__}; pass {wanted}")
    require_sequence(value, name, wanted)
    return list(value.tolist() if hasattr(value, "tolist") else value)


def text_rows(value: Any, name: str = "X") -> list[list[str]]:
    """The text of each row, or the two of each pair."""
    rows = items_of(value, name, "a list of texts, or of pairs of texts")
    return [text_row(index, row, name) for index, row in enumerate(rows)]


def text_row(index: int, row: Any, name: str) -> list[str]:
    texts = [row] if isinstance(row, str) or not is_collection(row) else list(row)
    if len(texts) not in (1, 2):
        raise ValueError(f"row {index} of {name} has {len(texts)} items; pass one text, or the two of a pair")
    for text in texts:
        if not isinstance(text, str):
            remedy = "pass raw texts, not features, and drop missing values first"
            raise TypeError(f"row {index} of {name} holds {text!r:.40}; {remedy}")
    return texts


def label_name(label: Any) -> str:
    """A label as files spell it. A whole number is the same label whatever its type."""
    label = label.item() if isinstance(label, np.generic) else label
    label = int(label) if isinstance(label, float) and label.is_integer() else label
    return unicodedata.normalize("NFC", str(label).strip())


class Labels:
    """The labels of each row, given as one label, a collection of them, or a row of an indicator matrix."""

    def __init__(self, value: Any, name: str) -> None:
        items = items_of(value, name, "a label, or a list of labels, for each row")
        shape: tuple[int, ...] = getattr(value, "shape", ())
        if len(shape) == 2 and shape[1] == 1:
            items = [item[0] for item in items]
        self.is_multi_label = any(map(is_collection, items))
        # The number of columns, if it is an indicator matrix.
        self.columns = indicator_width(items)
        self.rows: list[list[Any]] = []
        for item in items:
            if self.columns:
                self.rows.append([column for column, flag in enumerate(item) if flag])
            else:
                labels = item if is_collection(item) else [item]
                self.rows.append([label for label in labels if not is_missing(label)])

    def names(self) -> list[list[str]]:
        return [[label_name(label) for label in row] for row in self.rows]


def indicator_width(items: list[Any]) -> int:
    """The width of rows that hold only 0 and 1, if they have one width of two or more, and otherwise 0."""
    if not items or not all(isinstance(item, list | tuple | np.ndarray) for item in items):
        return 0
    width = len(items[0])
    is_matrix = width > 1 and all(len(item) == width and all(flag in (0, 1) for flag in item) for item in items)
    return width if is_matrix else 0
