"""Each package as a user installs it, outside the checkout. `.ci/embedding` builds them first."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@pytest.fixture(scope="session")
def release():
    """The folder of the built programs."""
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"


@pytest.fixture(scope="session")
def compile_c(tmp_path_factory):
    """Builds a program against the installed library, with the flags that pkg-config gives."""
    prefix = tmp_path_factory.mktemp("c")
    subprocess.run([ROOT / "scripts" / "install-c", prefix], check=True)

    def flags(*question):
        environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
        return shlex.split(subprocess.check_output(["pkg-config", *question, "phrasemark"], env=environment, text=True))

    def build(source, *, static=False, compiler=("cc", "-std=c99")):
        program = tmp_path_factory.mktemp("program") / source.stem
        libraries = [*flags("--libs"), f"-Wl,-rpath,{prefix / 'lib'}"]
        if static:
            system = [flag for flag in flags("--static", "--libs-only-l") if flag != "-lphrasemark_c"]
            libraries = [prefix / "lib" / "libphrasemark_c.a", *system]
        warnings = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
        line = [*compiler, *warnings, "-O2", "-g", "-pthread", source, *flags("--cflags"), *libraries, "-o", program]
        subprocess.run(line, check=True)
        return program

    return build


@pytest.fixture(scope="session")
def node_project(tmp_path_factory):
    """An empty folder, into which the packed tarball and our scripts for it are put."""
    folder = tmp_path_factory.mktemp("node")
    (tarball,) = (ROOT / "target" / "npm").glob("*.tgz")
    (folder / "package.json").write_text("{}")
    subprocess.run(["npm", "install", "--offline", "--no-audit", "--silent", tarball], cwd=folder, check=True)
    for script in [*HERE.glob("*.m[jt]s"), ROOT / "examples" / "javascript" / "tag.mjs"]:
        shutil.copy(script, folder)
    return folder
