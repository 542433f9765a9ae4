"""The Snakemake workflow, with its local executor. `scripts/try-slurm` runs it on Slurm."""

import shlex
import subprocess
import sys
from pathlib import Path

# Kills the first tagger's first try part of the way through.
PROGRAM = """#!/bin/sh
if [ "$2" = ner-word2vec-1 ] && mkdir killed; then timeout -s KILL 0.05 {0} "$@"; exit 137; fi
exec {0} "$@"
"""


def test_the_workflow_gives_one_processs_results_though_a_job_is_killed(cli, command):
    Path("Snakefile").write_text(cli("workflow"))
    Path("my program").write_text(PROGRAM.format(shlex.join(command)))
    Path("my program").chmod(0o755)
    flags = "--only ner,paraphrase --set sphrase.seeds=1 --set ner.seeds=1 --set generalized.seeds=1"
    config = ["profile=sample", "simd=plain", "out=grid", "cache=a cache", "phrasemark=./my program", f"flags={flags}"]
    subprocess.run([sys.executable, "-m", "snakemake", "--cores=2", "--config", *config], check=True)
    cli(f"reproduce --profile sample --simd plain --out alone {flags}")
    assert Path("killed").exists()
    assert Path("grid/results.json").read_bytes() == Path("alone/results.json").read_bytes()
