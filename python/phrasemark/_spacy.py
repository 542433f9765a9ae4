"""The spaCy components `phrasemark_ner` and `phrasemark_textcat`. spaCy finds them by their entry points."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from . import _native
from ._batches import BATCH_SIZE, batches
from ._classifier import Classifier
from ._tagger import ENGLISH, Entity, Tagger

Model = TypeVar("Model", Tagger, Classifier)
MODEL_FILE = "model"

Span.set_extension("phrasemark_score", default=None, force=True)


class Component(Generic[Model]):
    """A saved pipeline holds its model whole, so it opens where the model's first path does not exist.

    That is why the path is read only when the model is first needed.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._model: Model | None = None

    def _load(self, path: str | Path) -> Model:
        raise NotImplementedError

    def _decode(self, file: bytes) -> Model:
        raise NotImplementedError

    def _annotate(self, docs: list[Doc]) -> None:
        raise NotImplementedError

    def _loaded(self) -> Model:
        """This is not a property, because spaCy probes a component's attributes before it loads a saved pipeline."""
        if self._model is None:
            self._model = self._load(self._path)
        return self._model

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = BATCH_SIZE) -> Iterator[Doc]:
        for docs in batches(stream, batch_size, lambda _, doc: len(doc.text)):
            self._annotate(docs)
            yield from docs

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._loaded()._native.to_bytes()

    def from_bytes(self, file: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._model = self._decode(file)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._loaded().save(Path(path) / MODEL_FILE)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._model = self._load(Path(path) / MODEL_FILE)
        return self


class EntityComponent(Component[Tagger]):
    """Fills `doc.ents`, and each entity's `._.phrasemark_score`."""

    def __init__(self, path: str, *, threshold: float, wrapped: bool, overwrite: bool) -> None:
        super().__init__(path)
        self.threshold = threshold
        self.wrapped = wrapped
        self.overwrite = overwrite

    def _load(self, path: str | Path) -> Tagger:
        return Tagger(path)

    def _decode(self, file: bytes) -> Tagger:
        tagger = Tagger.__new__(Tagger)
        tagger.__setstate__({"file": file, "options": {}})
        return tagger

    def _annotate(self, docs: list[Doc]) -> None:
        texts = [doc.text for doc in docs]
        found = self._loaded().tag(texts, wrapped=self.wrapped, threshold=self.threshold, progress=False)
        for doc, entities in zip(docs, found, strict=True):
            self._add_entities(doc, entities)

    def _add_entities(self, doc: Doc, entities: list[Entity]) -> None:
        """An entity grows to whole tokens of spaCy's. Where two then overlap, the longer stays."""
        kept = [] if self.overwrite else list(doc.ents)
        taken = {index for span in kept for index in range(span.start, span.end)}
        scores: dict[Span, float] = {}
        for entity in entities:
            span = doc.char_span(entity.start, entity.end, entity.type, alignment_mode="expand")
            if span is not None and taken.isdisjoint(range(span.start, span.end)):
                scores.setdefault(span, entity.score)
        added = filter_spans(scores)
        doc.set_ents(kept + added)
        for span in added:
            span._.phrasemark_score = scores[span]


class CategoryComponent(Component[Classifier]):
    """Fills `doc.cats` with the probability of each label."""

    def _load(self, path: str | Path) -> Classifier:
        return Classifier.load(path)

    def _decode(self, file: bytes) -> Classifier:
        return Classifier._of_native(_native.Classifier.from_bytes(file))

    def _annotate(self, docs: list[Doc]) -> None:
        classifier = self._loaded()
        labels = classifier.classes_.tolist()
        for doc, scores in zip(docs, classifier.predict_proba([doc.text for doc in docs]), strict=True):
            doc.cats.update(zip(labels, scores.tolist(), strict=True))


ENTITY_DEFAULTS: dict[str, Any] = {"model": ENGLISH, "threshold": 0.0, "wrapped": False, "overwrite": False}


@Language.factory(
    "phrasemark_ner", default_config=ENTITY_DEFAULTS, assigns=["doc.ents", "token.ent_iob", "token.ent_type"]
)
def make_ner(nlp: Language, name: str, model: str, threshold: float, wrapped: bool, overwrite: bool) -> EntityComponent:
    return EntityComponent(model, threshold=threshold, wrapped=wrapped, overwrite=overwrite)


@Language.factory("phrasemark_textcat", assigns=["doc.cats"])
def make_textcat(nlp: Language, name: str, model: str) -> CategoryComponent:
    return CategoryComponent(model)
