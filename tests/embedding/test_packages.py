"""The examples of docs/tutorials/embed-a-model.md, and each package's own guards."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
EXAMPLES = ROOT / "examples"
FIXTURES = ROOT / "tests" / "fixtures"
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=9", "--leak-check=full"]


def check_example(*command):
    output = subprocess.check_output(command, text=True)
    assert re.fullmatch(r"PER Ada Lovelace [01]\.\d\d\nLOC London [01]\.\d\d\n", output), output


@pytest.mark.parametrize("file", ["rust/src/main.rs", "c/tag.c", "javascript/tag.mjs", "python/tag.py"])
def test_the_docs_show_the_example_that_is_tested(file):
    assert (EXAMPLES / file).read_text() in (ROOT / "docs" / "tutorials" / "embed-a-model.md").read_text()


def test_the_rust_example(release):
    check_example(release / "phrasemark-example")


def test_the_python_example():
    check_example(sys.executable, EXAMPLES / "python" / "tag.py")


def test_the_javascript_example(node_project):
    check_example("node", node_project / "tag.mjs")


def test_the_c_example_with_each_library_and_as_cpp(compile_c):
    source = EXAMPLES / "c" / "tag.c"
    check_example(*VALGRIND, compile_c(source))
    check_example(compile_c(source, static=True))
    check_example(compile_c(source, compiler=["c++"]))


def test_c_refuses_what_is_wrong_and_leaks_nothing(compile_c):
    subprocess.run([*VALGRIND, compile_c(HERE / "guards.c")], cwd=FIXTURES, check=True)


def test_javascript_refuses_what_is_wrong(node_project):
    subprocess.run(["node", "--test", node_project / "guards.mjs"], cwd=FIXTURES, check=True)


def test_the_packed_types_suit_a_strict_project(node_project):
    compiler = ROOT / "javascript" / "node_modules" / ".bin" / "tsc"
    flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    subprocess.run([compiler, *flags, "types.mts"], cwd=node_project, check=True)
