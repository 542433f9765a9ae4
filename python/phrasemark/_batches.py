"""Cuts a stream of inputs into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._checks import require_sequence

BATCH_SIZE = 1000
# A batch also ends at this many characters, so that long texts need no smaller `batch_size`.
BATCH_CHARACTERS = 1_000_000


def batches(inputs: Iterable[Any], size: int, length_of: Callable[[int, Any], int]) -> Iterator[list[Any]]:
    """`length_of` checks an input, given with its index, and returns its number of characters.

    It is no generator itself, so that a wrong argument raises at the call.
    """
    if isinstance(inputs, str):
        raise TypeError("pipe takes many texts, and was given one string; put it in a list")
    require_sequence(inputs, "texts", "an iterable of texts")
    if size < 1:
        raise ValueError(f"batch_size is {size}; give at least 1")
    return cut(inputs, size, length_of)


def cut(inputs: Iterable[Any], size: int, length_of: Callable[[int, Any], int]) -> Iterator[list[Any]]:
    batch = []
    characters = 0
    for index, item in enumerate(inputs):
        characters += length_of(index, item)
        batch.append(item)
        if len(batch) >= size or characters >= BATCH_CHARACTERS:
            yield batch
            batch = []
            characters = 0
    if batch:
        yield batch
