"""Any vectors through the tasks."""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from numpy.typing import ArrayLike

from . import _native
from ._options import Comparison, Evaluation, Path, flags
from ._results import Results
from ._vectors import Vectors
from ._watch import Watch

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

Table: TypeAlias = "Vectors | Path | tuple[Iterable[str], ArrayLike] | KeyedVectors"


def as_file(table: Any, path: str, watch: Watch) -> str:
    """The tasks cache their steps by a file's content, so a table in memory is written at `path`."""
    if isinstance(table, str | os.PathLike):
        return os.fspath(table)
    if hasattr(table, "index_to_key"):
        table = Vectors.from_gensim(table)
    elif isinstance(table, tuple) and len(table) == 2 and not is_table(table[0]):
        table = Vectors(*table)
    elif not isinstance(table, Vectors):
        forms = "Vectors, KeyedVectors, a path or a tuple (words, matrix)"
        raise TypeError(f"a {type(table).__name__} is no table of vectors; give {forms}, and seeds as a list")
    table._native.save(watch, path, "fasttext" if table._native.has_subwords() else "npy")
    return path


def is_table(item: object) -> bool:
    return isinstance(item, Vectors | str | os.PathLike) or hasattr(item, "index_to_key")


def evaluate(vectors: Table, task: str, *, progress: bool = True, **options: Unpack[Evaluation]) -> Results:
    """Scores a table on one task. The options are the flags of `phrasemark eval TASK`.

    A table is `Vectors`, gensim's `KeyedVectors`, a path, or a tuple (words, matrix). Its rows of
    results go by its file's name, or else by `vectors`.
    """
    given = flags(options, Evaluation.__annotations__)
    with tempfile.TemporaryDirectory(prefix="phrasemark-") as scratch, Watch(progress, scratch) as watch:
        path = as_file(vectors, os.path.join(scratch, "vectors"), watch)
        return Results._wrap(_native.Results.evaluate(watch, [task, *given, "--", path]))


def compare(
    systems: Mapping[str, "Table | Sequence[Table]"], *, progress: bool = True, **options: Unpack[Comparison]
) -> Results:
    """Holds the first system against each other one. The options are the flags of `phrasemark compare`.

    Each system has a name, and a table as `evaluate` takes, or a list with a table for each seed.
    """
    given = flags(options, Comparison.__annotations__)
    if not isinstance(systems, Mapping):
        raise TypeError("systems is no mapping; name each, as in {'mine': vectors, 'theirs': 'glove.txt'}")
    with tempfile.TemporaryDirectory(prefix="phrasemark-") as scratch, Watch(progress, scratch) as watch:
        files = []
        for number, (name, system) in enumerate(systems.items(), 1):
            seeds = enumerate(system if isinstance(system, list) else [system], 1)
            paths = [
                as_file(table, os.path.join(scratch, f"system{number}-seed{seed}"), watch) for seed, table in seeds
            ]
            files.append((name, paths))
        return Results._wrap(_native.Results.compare(watch, given, files))
