"""Train small, fast entity taggers and text classifiers, and test whether a gain is noise.

>>> import phrasemark
>>> sentences = [(["flights", "to", "New", "York"], [(2, 4)])] * 10
>>> phrasemark.train(sentences, model="sphrase-r", dim=8).matrix.shape
(4, 8)
"""

from ._classifier import Classifier, NotFittedError, Prediction
from ._native import VERSION as __version__
from ._results import Results
from ._scoring import compare, evaluate
from ._tagger import Entity, Tagger
from ._training import train
from ._vectors import Vectors
from ._verdicts import Verdicts, compare_labels, compare_tags

__all__ = [
    "Classifier",
    "Entity",
    "NotFittedError",
    "Prediction",
    "Results",
    "Tagger",
    "Vectors",
    "Verdicts",
    "__version__",
    "compare",
    "compare_labels",
    "compare_tags",
    "evaluate",
    "train",
]
