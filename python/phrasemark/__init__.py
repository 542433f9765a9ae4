"""Do phrase-aware word vectors help on your task, or is the gain noise?

>>> import phrasemark
>>> sentences = [(["flights", "to", "New", "York"], [(2, 4)])] * 10
>>> phrasemark.train(sentences, model="sphrase-r", dim=8).matrix.shape
(4, 8)
"""

import os

from ._native import VERSION as __version__
from ._results import Results
from ._scoring import compare, evaluate
from ._tagger import Entity, Tagger
from ._training import train
from ._vectors import Vectors

__all__ = ["Entity", "Results", "Tagger", "Vectors", "__version__", "compare", "evaluate", "train"]

# Taggers run side by side, one thread each. Candle's own pool would spin against them, and only
# this variable sizes it.
os.environ["CANDLE_NUM_THREADS"] = "1"
