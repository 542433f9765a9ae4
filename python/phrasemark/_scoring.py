"""Any vectors through the tasks."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from numpy.typing import ArrayLike

from . import _native
from ._options import Comparison, Evaluation, Path, given_options
from ._results import Results
from ._vectors import Vectors
from ._watch import Watch

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

Table: TypeAlias = "Vectors | Path | tuple[Iterable[str], ArrayLike] | KeyedVectors"


def as_native(table: Any) -> _native.Vectors | str:
    """Any form of a table as vectors in memory, or as a path."""
    if isinstance(table, str | os.PathLike):
        return os.fspath(table)
    if isinstance(table, Vectors):
        return table._native
    if hasattr(table, "index_to_key"):
        return Vectors.from_gensim(table)._native
    if isinstance(table, tuple) and len(table) == 2 and not is_table(table[0]):
        return Vectors(*table)._native
    forms = "Vectors, KeyedVectors, a path or a tuple (words, matrix)"
    raise TypeError(f"a {type(table).__name__} is no table of vectors; give {forms}, and seeds as a list")


def is_table(item: object) -> bool:
    return isinstance(item, Vectors | str | os.PathLike) or hasattr(item, "index_to_key")


def evaluate(vectors: Table, task: str, *, progress: bool = True, **options: Unpack[Evaluation]) -> Results:
    """Scores a table on one task. The options are the flags of `phrasemark eval TASK`.

    A table is `Vectors`, gensim's `KeyedVectors`, a path, or a tuple (words, matrix). Its rows of
    results have its file's name, or else the name `vectors`.
    """
    given = given_options(options, Evaluation.__annotations__)
    with Watch(progress) as watch:
        return Results._wrap(_native.Results.evaluate(watch, as_native(vectors), task, given))


def compare(
    systems: Mapping[str, "Table | Sequence[Table]"], *, progress: bool = True, **options: Unpack[Comparison]
) -> Results:
    """Tests the first system against each other one. The options are the flags of `phrasemark compare`.

    Each system has a name, and a table as `evaluate` takes, or a list with a table for each seed.
    """
    given = given_options(options, Comparison.__annotations__)
    if not isinstance(systems, Mapping):
        raise TypeError("systems is no mapping; name each, as in {'mine': vectors, 'theirs': 'glove.txt'}")
    tables = {}
    for name, system in systems.items():
        seeds = system if isinstance(system, list) else [system]
        tables[name] = [as_native(table) for table in seeds]
    with Watch(progress) as watch:
        return Results._wrap(_native.Results.compare(watch, tables, given))
