"""What a call shows while it runs: progress bars, warnings and notes."""

import logging
import re
import warnings
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from tqdm.auto import tqdm

from ._options import KEYWORDS

if TYPE_CHECKING:
    from ._native import _Job, _Message

LOG = logging.getLogger("phrasemark")
FLAG = re.compile(r"(?<![^\s'(])--([a-z][a-z-]*)")


def with_keywords(message: str) -> str:
    """The library names an option by its flag, such as `--min-count`. This names it by its keyword."""

    def keyword(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        return name if name in KEYWORDS else flag[0]

    return FLAG.sub(keyword, message)


class Watch:
    """Surrounds one call, and is called with its running jobs and new messages a few times a second."""

    def __init__(self, progress: bool) -> None:
        self.progress = progress
        self.bars: dict[int, Any] = {}
        self.warned: set[str] = set()

    def __call__(self, jobs: "list[_Job]", messages: "list[_Message]") -> None:
        for message in messages:
            text = message["text"]
            if not message["is_warning"]:
                LOG.info("%s", text)
            elif text not in self.warned:
                self.warned.add(text)
                warnings.warn(with_keywords(text), stacklevel=3)
        if self.progress:
            self.draw(jobs)

    def draw(self, jobs: "list[_Job]") -> None:
        """Shows a bar for each running job, and closes the others."""
        for ended in self.bars.keys() - {job["number"] for job in jobs}:
            self.bars.pop(ended).close()
        for job in jobs:
            if job["number"] not in self.bars:
                self.bars[job["number"]] = tqdm(
                    desc=job["label"], initial=job["done"], unit="", unit_scale=True, delay=0.5, leave=False
                )
            bar = self.bars[job["number"]]
            bar.total = job["total"] or None
            bar.update(job["done"] - bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.draw([])
        if type(error) in (ValueError, ArithmeticError, FileNotFoundError) and error and len(error.args) == 1:
            error.args = (with_keywords(str(error)),)
