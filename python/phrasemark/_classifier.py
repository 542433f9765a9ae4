"""A classifier of texts and pairs, with scikit-learn's conventions. scikit-learn itself is optional."""

import inspect
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._batches import BATCH_SIZE, batches
from ._checks import is_path
from ._options import Path
from ._rows import Labels, label_name, text_row, text_rows
from ._vectors import Vectors
from ._watch import Watch


class NotFittedError(ValueError, AttributeError):
    """A classifier was used before `fit`. Where scikit-learn is in use, its own error is raised instead."""


class Prediction(NamedTuple):
    """A label that a text is given, with the probability that it is right."""

    label: Any
    score: float


class Classifier:
    """Labels texts or pairs of texts. It is the classifier of `phrasemark classify`.

    `X` is a list, array or column of strings. For pairs it is a list of two strings each, or a frame of
    two columns. `y` has a label for each row; or, for several labels to a text, a list of labels or a row
    of 0s and 1s. The parameters are the flags of `phrasemark classify train`.
    """

    classes_: NDArray[Any]
    _estimator_type = "classifier"

    def __init__(
        self,
        *,
        class_weight: str | Mapping[Any, float] | None = None,
        cost: float | None = None,
        vectors: Vectors | Path | Sequence[Vectors | Path] | None = None,
        no_base: bool = False,
        max_megabytes: float | None = None,
        seed: int | None = None,
        threads: int | None = None,
        progress: bool = True,
    ) -> None:
        self.class_weight = class_weight
        self.cost = cost
        self.vectors = vectors
        self.no_base = no_base
        self.max_megabytes = max_megabytes
        self.seed = seed
        self.threads = threads
        self.progress = progress

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Its parameters, by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Changes parameters, for the next `fit`."""
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise ValueError(f"Classifier has no parameter {name!r}; it has {', '.join(known)}")
            setattr(self, name, value)
        return self

    def fit(self, X: Any, y: Any, *, dev: tuple[Any, Any] | None = None) -> Self:
        """Trains it. `dev` is texts and labels that choose the regularisation in place of cross-validation."""
        labels = Labels(y, "y")
        weights = self.class_weight
        if isinstance(weights, Mapping):
            weights = {label_name(label): weight for label, weight in weights.items()}
        tables: Any = [self.vectors] if is_path(self.vectors) or isinstance(self.vectors, Vectors) else self.vectors
        data = {
            "rows": joined(X, labels),
            "dev": None if dev is None else joined(dev[0], Labels(dev[1], "dev")),
            "vectors": [table._native if isinstance(table, Vectors) else table for table in tables or ()],
            "class_weight": weights,
        }
        options = {name: getattr(self, name) for name in ("cost", "no_base", "max_megabytes", "seed", "threads")}
        options = {name: value for name, value in options.items() if value is not None}
        with Watch(self.progress) as watch:
            native = _native.Classifier.train(watch, data, options | {"multi_label": labels.is_multi_label})
        values = range(labels.columns) if labels.columns else {label for row in labels.rows for label in row}
        self._adopt(native, classes_of(values), bool(labels.columns))
        return self

    def _adopt(self, native: _native.Classifier, classes: NDArray[Any], gives_matrix: bool) -> None:
        self._native = native
        self.classes_ = classes
        self._gives_matrix = gives_matrix
        # The model sorts its labels as text, and `classes_` by value.
        place = {label_name(label): index for index, label in enumerate(classes)}
        self._places = np.array([place[label] for label in native.labels()])

    @classmethod
    def load(cls, path: Path) -> Self:
        """Loads a file from `save` or from `phrasemark classify train`. Its labels are strings."""
        with Watch(False) as watch:
            return cls._of_native(_native.Classifier.load(watch, path))

    @classmethod
    def _of_native(cls, native: _native.Classifier) -> Self:
        classifier = cls()
        classifier._adopt(native, np.array(native.labels(), dtype=object), False)
        return classifier

    def save(self, path: Path) -> None:
        """Writes it as one file, which holds all that it needs."""
        with Watch(False) as watch:
            self._fitted().save(watch, path)

    def info(self) -> dict[str, Any]:
        """Its size, data, licence, scores and settings, as `phrasemark model info --json` prints them."""
        return json.loads(self._fitted().info_json())

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The calibrated probability of each of `classes_`, for each row."""
        native = self._fitted()
        rows = text_rows(X)
        scores = np.zeros((len(rows), len(self.classes_)))
        scores[:, self._places] = np.frombuffer(native.scores(rows), np.float32).reshape(len(rows), len(self._places))
        return scores if native.is_multi_label() else scores / scores.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likeliest label; or, with several labels to a text, its labels in the form that `fit` had."""
        if not self._fitted().is_multi_label():
            return self.classes_[self.predict_proba(X).argmax(axis=1)]
        given = self.classify(X)
        if self._gives_matrix:
            matrix = np.zeros((len(given), len(self.classes_)), dtype=int)
            for row, predictions in enumerate(given):
                matrix[row, [prediction.label for prediction in predictions]] = 1
            return matrix
        lists = np.empty(len(given), dtype=object)
        for row, predictions in enumerate(given):
            lists[row] = sorted(prediction.label for prediction in predictions)
        return lists

    def classify(self, X: Any, *, threshold: float | None = None) -> list[list[Prediction]]:
        """The labels that each row is given, likeliest first. It has none if no score reaches `threshold`."""
        given = self._fitted().given(text_rows(X), threshold)
        labels = self.classes_[self._places].tolist()
        return [[Prediction(labels[index], score) for index, score in row] for row in given]

    def pipe(
        self, texts: Iterable[Any], *, batch_size: int = BATCH_SIZE, threshold: float | None = None
    ) -> Iterator[list[Prediction]]:
        """The labels of each text or pair of a stream, as `classify` gives them. It holds one batch at a time."""
        self._fitted()
        return (
            predictions
            for batch in batches(texts, batch_size, lambda index, row: sum(map(len, text_row(index, row, "texts"))))
            for predictions in self.classify(batch, threshold=threshold)
        )

    def explain(self, *texts: str) -> list[tuple[str, float]]:
        """The words that speak for the likeliest label of a text or a pair, with what each adds to its log-odds."""
        return self._fitted().explain(list(texts))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows, from 0 to 1, whose labels are all right."""
        gold = Labels(y, "y").names()
        predicted = Labels(self.predict(X), "the predictions").names()
        if len(gold) != len(predicted):
            raise ValueError(f"X has {len(predicted)} rows and y has {len(gold)}; give a label for each text")
        is_right = [set(a) == set(b) for a, b in zip(gold, predicted, strict=True)]
        return float(np.average(is_right, weights=sample_weight))

    def _fitted(self) -> _native.Classifier:
        if not self.__sklearn_is_fitted__():
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error("this Classifier is not fitted; call fit, or make one with Classifier.load")
        return self._native

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_native")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_label=True),
            input_tags=InputTags(one_d_array=True, string=True),
        )

    def __getstate__(self) -> dict[str, Any]:
        state = dict(self.__dict__)
        if "_native" in state:
            state["_native"] = self._native.to_bytes()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "_native" in state:
            self._native = _native.Classifier.from_bytes(state["_native"])

    def __repr__(self) -> str:
        parameters = inspect.signature(type(self)).parameters
        changed = [
            f"{name}={value!r}" for name, value in self.get_params().items() if value != parameters[name].default
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


def joined(texts: Any, labels: Labels) -> list[tuple[list[str], list[str]]]:
    rows = text_rows(texts)
    if len(rows) != len(labels.rows):
        raise ValueError(f"X has {len(rows)} rows and y has {len(labels.rows)}; give a label for each text")
    return list(zip(rows, labels.names(), strict=True))


def classes_of(values: Any) -> NDArray[Any]:
    """The labels, sorted, with their own type."""
    try:
        classes = sorted(values)
    except TypeError:
        raise TypeError("y mixes labels of several types; make them all strings, or all numbers") from None
    return np.array(classes, dtype=object if isinstance(classes[0], str) else None)
