"""Each test has an empty folder, and the command line to agree with."""

import os
import subprocess
import sys

import pytest

# CI names the Rust binary here. Otherwise it is the package's own command.
COMMAND = (
    [os.environ["PHRASEMARK_BINARY"]] if "PHRASEMARK_BINARY" in os.environ else [sys.executable, "-m", "phrasemark"]
)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("PHRASEMARK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PHRASEMARK_OFFLINE", "1")
    monkeypatch.delenv("PHRASEMARK_MIRROR", raising=False)
    monkeypatch.delenv("PHRASEMARK_SIMD", raising=False)


@pytest.fixture
def command():
    return COMMAND


@pytest.fixture
def cli():
    def run(line, text=None):
        done = subprocess.run([*COMMAND, *line.split()], input=text, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
