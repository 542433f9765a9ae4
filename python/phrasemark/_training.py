"""Training, from files or from tokens."""

import json
import operator
import os
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias, Unpack

from tqdm.auto import tqdm

from . import _native
from ._checks import corpus_path, is_path, require_sequence
from ._options import Path, Training, flags
from ._vectors import Vectors
from ._watch import Watch

Sentence: TypeAlias = Sequence[str] | tuple[Sequence[str], Iterable[tuple[int, int]]]


def record(sentence: Any) -> str:
    has_spans = len(sentence) == 2 and not isinstance(sentence[0], str)
    tokens, spans = sentence if has_spans else (sentence, ())
    if isinstance(tokens, str | bytes | dict):
        raise TypeError(f"it is a {type(tokens).__name__}")
    pairs = [[operator.index(edge) for edge in span] for span in spans]
    return json.dumps({"tokens": list(tokens), "phrase_spans": pairs})


def spool(sentences: Iterable[Any], path: str, progress: bool) -> None:
    """Writes a line for each sentence, so that an error's line is its sentence's number."""
    counted = tqdm(
        sentences, "take the sentences", unit="", unit_scale=True, delay=0.5, leave=False, disable=not progress
    )
    with open(path, "w", encoding="ascii") as file, counted:
        for number, sentence in enumerate(counted, 1):
            try:
                line = record(sentence)
            except TypeError as error:
                form = "give a list of tokens, or a pair of that and a list of (start, end)"
                raise TypeError(f"sentences:{number}: {error}; {form}") from None
            file.write(line + "\n")


def train(
    corpus: Path | Iterable[Path] | Iterable[Sentence], *, progress: bool = True, **options: Unpack[Training]
) -> Vectors:
    """Trains word vectors, to the same bytes as `phrasemark train`, whose flags are the options.

    `corpus` is one or more paths, or sentences, which are read once. A sentence is a list of tokens,
    or a pair of that and its phrases as (start, end) slices. With `output`, the vectors are also
    saved there, and a call that was stopped goes on from its checkpoint.
    """
    given = flags(options, Training.__annotations__)
    sources: Any = [corpus] if is_path(corpus) else corpus
    require_sequence(sources, "corpus", "paths, or a list of tokens for each sentence")
    items = iter(sources)
    try:
        first = next(items)
    except StopIteration:
        raise ValueError("the corpus is empty; an iterator can be used only once") from None
    with tempfile.TemporaryDirectory(prefix="phrasemark-") as scratch, Watch(progress, scratch) as watch:
        if is_path(first):
            paths = [corpus_path(path) for path in chain([first], items)]
        elif options.get("format") or options.get("text_field"):
            raise TypeError("format and text_field apply only to files")
        else:
            paths = [os.path.join(scratch, "sentences")]
            spool(chain([first], items), paths[0], progress)
            given.append("--format=jsonl")
        return Vectors._wrap(_native.Vectors.train(watch, [*given, "--", *paths]))
