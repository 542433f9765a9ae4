"""A tagger of named entities."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self, Unpack, overload

from . import _native
from ._batches import BATCH_SIZE, batches
from ._checks import checked_text, is_path, sentences_of, texts_of
from ._labels import Labels, labels_of
from ._options import Global, LabelReading, Path, TaggerTraining, given_options
from ._vectors import Vectors
from ._watch import Watch

ENGLISH = "model:english"


class EntityFields(NamedTuple):
    text: str
    type: str
    start: int
    end: int


class Entity(EntityFields):
    """`start` and `end` slice what was tagged: the characters of a text, or the tokens of a sentence.

    `score`, from 0 to 1, is how likely it is to be right. It is no item of the tuple, so it plays no
    part in comparing or unpacking.
    """

    score: float = float("nan")

    def __new__(cls, text: str, type: str, start: int, end: int, score: float = float("nan")) -> Self:
        entity = super().__new__(cls, text, type, start, end)
        entity.score = score
        return entity

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, score={self.score})"


class Tagger:
    """Finds named entities. Several threads may use one at once, and it can be pickled."""

    def __init__(self, path: Path = ENGLISH, *, threads: int | None = None, simd: str | None = None) -> None:
        """Loads a tagger's file. The default is the built-in tagger of people, places and organisations."""
        self._options = given_options({"threads": threads, "simd": simd}, Global.__annotations__)
        with Watch(False) as watch:
            self._native = _native.Tagger(watch, path, self._options)

    @classmethod
    def load(cls, path: Path = ENGLISH, *, threads: int | None = None, simd: str | None = None) -> Self:
        """The same as `Tagger(path)`."""
        return cls(path, threads=threads, simd=simd)

    @classmethod
    def train(
        cls,
        labels: Labels,
        *,
        dev: Labels | None = None,
        vectors: Vectors | Path | Sequence[Vectors | Path] = (),
        start: "Tagger | Path | None" = None,
        progress: bool = True,
        **options: Unpack[TaggerTraining],
    ) -> Self:
        """Trains a tagger, to the same bytes as `phrasemark ner train`, whose flags are the options.

        `labels` and `dev` are paths, or examples in memory. An example is one document, given as
        (tokens, tags), as (text, [(start, end, type), ...]), or as a dict such as a line of a JSON file
        holds. `start` is `--from`: a tagger to add these labels to.
        """
        given = given_options(options, TaggerTraining.__annotations__)
        tables: Any = [vectors] if is_path(vectors) or isinstance(vectors, Vectors) else vectors
        data = {
            "labels": labels_of(labels, "labels"),
            "dev": None if dev is None else labels_of(dev, "dev"),
            "vectors": [table._native if isinstance(table, Vectors) else table for table in tables],
            "start": start._native if isinstance(start, Tagger) else start,
        }
        tagger = cls.__new__(cls)
        tagger._options = {name: given[name] for name in ("threads", "simd") if name in given}
        with Watch(progress) as watch:
            tagger._native = _native.Tagger.train(watch, data, given)
        return tagger

    def save(self, path: Path) -> None:
        """Writes it as one file, which holds all that it needs."""
        with Watch(False) as watch:
            self._native.save(watch, path)

    def __getstate__(self) -> dict[str, Any]:
        return {"file": self._native.to_bytes(), "options": self._options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._options = state["options"]
        self._native = _native.Tagger.from_bytes(state["file"], self._options)

    @property
    def types(self) -> list[str]:
        """The types of entity that it knows."""
        return self._native.types()

    def info(self) -> dict[str, Any]:
        """Its size, data, licence, scores and settings, as `phrasemark model info --json` prints them."""
        return json.loads(self._native.info_json())

    @overload
    def tag(  # type: ignore[overload-overlap]
        self, text: str, *, wrapped: bool = False, threshold: float = 0.0, progress: bool = True
    ) -> list[Entity]: ...

    @overload
    def tag(
        self, text: Iterable[str], *, wrapped: bool = False, threshold: float = 0.0, progress: bool = True
    ) -> list[list[Entity]]: ...

    def tag(
        self, text: str | Iterable[str], *, wrapped: bool = False, threshold: float = 0.0, progress: bool = True
    ) -> list[Entity] | list[list[Entity]]:
        """The entities of a raw text, or of each of many. A text is one document, with a paragraph a line.

        With `wrapped`, a line break is a space, and a blank line ends a paragraph. An entity whose
        score is under `threshold` is left out.
        """
        with Watch(progress) as watch:
            found = self._native.tag(watch, texts_of(text), wrapped, threshold)
        entities = [[Entity(**entity) for entity in own] for own in found]
        return entities[0] if isinstance(text, str) else entities

    def pipe(
        self, texts: Iterable[str], *, batch_size: int = BATCH_SIZE, wrapped: bool = False, threshold: float = 0.0
    ) -> Iterator[list[Entity]]:
        """The entities of each text of a stream, as `tag` finds them. It holds one batch at a time."""
        return (
            entities
            for batch in batches(texts, batch_size, lambda index, text: len(checked_text(index, text)))
            for entities in self.tag(batch, wrapped=wrapped, threshold=threshold, progress=False)
        )

    def tag_tokens(
        self, sentences: Iterable[Sequence[str]], *, threshold: float = 0.0, progress: bool = True
    ) -> list[list[Entity]]:
        """The entities of each sentence of one document that is already split into tokens."""
        with Watch(progress) as watch:
            found = self._native.tag_tokens(watch, sentences_of(sentences), threshold)
        return [[Entity(**entity) for entity in own] for own in found]

    def score(
        self, labels: Labels, *, threshold: float = 0.0, progress: bool = True, **options: Unpack[LabelReading]
    ) -> dict[str, Any]:
        """Its `precision`, `recall` and `f1` in percent, with their counts, and the same for each of `types`.

        `labels` is as for `train`.
        """
        given = given_options(options, LabelReading.__annotations__)
        with Watch(progress) as watch:
            score = self._native.score(watch, labels_of(labels, "labels"), threshold, given)
        return {**score["total"], "types": score["types"]}

    def __repr__(self) -> str:
        return f"<Tagger of {', '.join(self.types)}>"
