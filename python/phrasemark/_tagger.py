"""A tagger from `phrasemark ner train`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, overload

from . import _native
from ._checks import sentences_of, texts_of
from ._options import Global, Path, given_options
from ._watch import Watch


class Entity(NamedTuple):
    """`start` and `end` slice what was tagged: the characters of a text, or the tokens of a sentence."""

    text: str
    type: str
    start: int
    end: int


class Tagger:
    """Finds named entities. Several threads may use one at once."""

    def __init__(self, path: Path, *, threads: int | None = None, simd: str | None = None) -> None:
        """Loads a tagger's file."""
        options = given_options({"threads": threads, "simd": simd}, Global.__annotations__)
        with Watch(False) as watch:
            self._native = _native.Tagger(watch, path, options)

    @property
    def types(self) -> list[str]:
        """The types of entity that it knows."""
        return self._native.types()

    @overload
    def tag(  # type: ignore[overload-overlap]
        self, text: str, *, wrapped: bool = False, progress: bool = True
    ) -> list[Entity]: ...

    @overload
    def tag(self, text: Iterable[str], *, wrapped: bool = False, progress: bool = True) -> list[list[Entity]]: ...

    def tag(
        self, text: str | Iterable[str], *, wrapped: bool = False, progress: bool = True
    ) -> list[Entity] | list[list[Entity]]:
        """The entities of a raw text, or of each of many. A text is one document, with a paragraph a line.

        With `wrapped`, a line break is a space, and a blank line ends a paragraph.
        """
        with Watch(progress) as watch:
            found = self._native.tag(watch, texts_of(text), wrapped)
        entities = [[Entity(**entity) for entity in own] for own in found]
        return entities[0] if isinstance(text, str) else entities

    def tag_tokens(self, sentences: Iterable[Sequence[str]], *, progress: bool = True) -> list[list[Entity]]:
        """The entities of each sentence of one document that is already split into tokens."""
        with Watch(progress) as watch:
            found = self._native.tag_tokens(watch, sentences_of(sentences))
        return [[Entity(**entity) for entity in own] for own in found]
