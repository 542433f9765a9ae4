"""A table of word vectors."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._options import Path
from ._watch import Watch

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Vectors:
    """Distinct words, each with a row of finite numbers. It never changes."""

    def __init__(self, words: Iterable[str], matrix: ArrayLike) -> None:
        """Copies `matrix`, which has a row for each word, as float32. List frequent words first."""
        if isinstance(words, str):
            raise TypeError("words is one string; give a list of them")
        given, names = np.asarray(matrix), list(words)
        if given.dtype.kind not in "biuf":
            raise TypeError(f"the matrix holds {given.dtype}, and not real numbers")
        if given.ndim != 2 or len(given) != len(names) or given.size == 0:
            raise ValueError(f"the matrix has shape {given.shape}, and not a row for each of {len(names)} words")
        self._native = _native.Vectors(names, given.shape[1], np.require(given, np.float32, ["C", "A"]))

    @classmethod
    def _wrap(cls, native: _native.Vectors) -> Self:
        vectors = cls.__new__(cls)
        vectors._native = native
        return vectors

    @classmethod
    def load(cls, path: Path, *, progress: bool = True) -> Self:
        """Reads a file in any format that the command line does."""
        with Watch(progress) as watch:
            return cls._wrap(_native.Vectors.load(watch, path))

    def save(self, path: Path, *, format: str | None = None, progress: bool = True) -> None:
        """Writes the file that `phrasemark train` would. With no format, the name's ending chooses one."""
        with Watch(progress) as watch:
            self._native.save(watch, path, format)

    @classmethod
    def from_gensim(cls, vectors: "KeyedVectors") -> Self:
        """Copies the words and their vectors, but no subwords."""
        return cls(vectors.index_to_key, vectors.vectors)

    def to_gensim(self) -> "KeyedVectors":
        """Copies the words and their vectors, but no subwords. It needs gensim."""
        from gensim.models import KeyedVectors

        vectors = KeyedVectors(self.matrix.shape[1])
        vectors.add_vectors(list(self.words), self.matrix)
        return vectors

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The word of each row."""
        return tuple(self._native.words())

    @property
    def matrix(self) -> NDArray[np.float32]:
        """A read-only view of the rows, with no copy. It stays valid when this object is gone."""
        return np.asarray(self._native)

    def __getitem__(self, word: str) -> NDArray[np.float32]:
        """The vector that the tasks would use: in another case if need be, or from subwords."""
        if (values := self._native.vector(word)) is None:
            raise KeyError(word)
        return np.array(values, np.float32)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._native.vector(word) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.matrix)

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words of {self.matrix.shape[1]} dimensions>"
