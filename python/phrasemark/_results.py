"""A run's scores and verdicts."""

import json
from typing import Any, Self

from . import _native
from ._options import Path

KEYS = ("task", "dataset", "system", "metric", "subset", "window")


class Results:
    """What `evaluate`, `compare` or a command found. It prints as its main tables."""

    _found: _native.Results

    def __init__(self) -> None:
        raise TypeError("results come from evaluate, compare or Results.load")

    @classmethod
    def _wrap(cls, native: _native.Results) -> Self:
        results = cls.__new__(cls)
        results._found = native
        return results

    @classmethod
    def load(cls, path: Path) -> Self:
        """Reads a `results.json`, given it or its folder."""
        return cls._wrap(_native.Results.load(path))

    def save(self, folder: Path) -> None:
        """Writes `results.json` and the whole report."""
        self._found.save(folder)

    def records(self) -> list[dict[str, Any]]:
        """A record for each seed's value of each score, as `pandas.DataFrame` takes them."""
        rows = json.loads(self._found.json())["results"]
        return [
            {**{key: row.get(key) for key in KEYS}, **run, "value": value}
            for row in rows
            for run, value in zip(row["runs"], row["values"], strict=True)
        ]

    def verdicts(self) -> list[dict[str, Any]]:
        """A record for each claim, with its verdict, finding, difference, 95% interval and corrected p."""
        return json.loads(self._found.verdicts_json())

    def __repr__(self) -> str:
        return self._found.headline()
