"""Training, from files or from tokens."""

import operator
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias, Unpack

from tqdm.auto import tqdm

from . import _native
from ._checks import corpus_path, is_path, require_sequence
from ._options import Path, Training, given_options
from ._vectors import Vectors
from ._watch import Watch

Sentence: TypeAlias = Sequence[str] | tuple[Sequence[str], Iterable[tuple[int, int]]]


def add_sentence(sentence: Any, sentences: _native.Sentences) -> None:
    has_spans = len(sentence) == 2 and not isinstance(sentence[0], str)
    tokens, spans = sentence if has_spans else (sentence, ())
    if isinstance(tokens, str | bytes | dict):
        raise TypeError(f"it is a {type(tokens).__name__}")
    sentences.push(list(tokens), [[operator.index(edge) for edge in span] for span in spans])


def collect(sentences: Iterable[Any], progress: bool) -> _native.Sentences:
    """Copies the sentences into the compact form that training reads."""
    collected = _native.Sentences()
    counted = tqdm(
        sentences, "take the sentences", unit="", unit_scale=True, delay=0.5, leave=False, disable=not progress
    )
    with counted:
        for number, sentence in enumerate(counted, 1):
            try:
                add_sentence(sentence, collected)
            except TypeError as error:
                form = "give a list of tokens, or a pair of that and a list of (start, end)"
                raise TypeError(f"sentences:{number}: {error}; {form}") from None
    return collected


def train(
    corpus: Path | Iterable[Path] | Iterable[Sentence], *, progress: bool = True, **options: Unpack[Training]
) -> Vectors:
    """Trains word vectors, to the same bytes as `phrasemark train`, whose flags are the options.

    `corpus` is one or more paths, or sentences, which are read once. A sentence is a list of tokens,
    or a pair of that and its phrases as (start, end) slices. With `output`, the vectors are also
    saved there, and a call that was stopped resumes from its checkpoint.
    """
    given = given_options(options, Training.__annotations__)
    sources: Any = [corpus] if is_path(corpus) else corpus
    require_sequence(sources, "corpus", "paths, or a list of tokens for each sentence")
    items = iter(sources)
    try:
        first = next(items)
    except StopIteration:
        raise ValueError("the corpus is empty; an iterator can be used only once") from None
    text: list[str] | _native.Sentences
    if is_path(first):
        text = [corpus_path(path) for path in chain([first], items)]
    elif "format" in given or "text_field" in given:
        raise TypeError("format and text_field apply only to files")
    else:
        text = collect(chain([first], items), progress)
    with Watch(progress) as watch:
        return Vectors._wrap(_native.Vectors.train(watch, text, given))
