"""What a call shows while it runs: progress bars, warnings and notes."""

import logging
import os
import re
import warnings
from types import TracebackType
from typing import Any, Self

from tqdm.auto import tqdm

LOG = logging.getLogger("phrasemark")


class Watch:
    """Surrounds one call, and is told its running jobs and new messages a few times a second."""

    def __init__(self, progress: bool, scratch: str = "") -> None:
        self.progress = progress
        self.scratch = scratch
        self.bars: dict[int, Any] = {}
        self.warned: set[str] = set()

    def reword(self, message: str) -> str:
        """Names keywords in place of flags, and leaves out the folder of our own files."""
        if self.scratch:
            message = message.replace(self.scratch + os.sep, "")
        return re.sub(r"(?<![^\s'(])--([a-z][a-z-]*)", lambda flag: flag[1].replace("-", "_"), message)

    def __call__(self, jobs: list[tuple[int, str, int, int]], messages: list[tuple[bool, str]]) -> None:
        for is_warning, message in messages:
            if not is_warning:
                LOG.info("%s", message)
            elif message not in self.warned:
                self.warned.add(message)
                warnings.warn(self.reword(message), stacklevel=3)
        for ended in self.bars.keys() - {job[0] for job in jobs}:
            self.bars.pop(ended).close()
        for number, label, done, total in jobs if self.progress else []:
            if number not in self.bars:
                self.bars[number] = tqdm(desc=label, initial=done, unit="", unit_scale=True, delay=0.5, leave=False)
            bar = self.bars[number]
            bar.total = total or None
            bar.update(done - bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self([], [])
        if type(error) in (ValueError, ArithmeticError, FileNotFoundError) and error and len(error.args) == 1:
            error.args = (self.reword(str(error)),)
