phrasemark := "cargo run --release --locked --"

# List the recipes.
default:
    @just --list --unsorted

# The published run, on all the data, into reports/.
reproduce:
    {{phrasemark}} reproduce --profile standard --strict
    {{phrasemark}} check reports

# The published run of how the verdicts move with the settings, into reports/sensitivity/.
sensitivity:
    {{phrasemark}} reproduce --profile sensitivity --out reports/sensitivity
    {{phrasemark}} check reports/sensitivity

# The published run of what goes beyond the papers, into reports/beyond/.
beyond:
    {{phrasemark}} reproduce --profile beyond --out reports/beyond
    {{phrasemark}} check reports/beyond

# The published run of the models that users get, into reports/applied/.
applied:
    {{phrasemark}} reproduce --profile applied --out reports/applied
    {{phrasemark}} check reports/applied

# A few minutes on real data, into runs/quick.
quick:
    {{phrasemark}} reproduce --profile quick

# The built-in English base and tagger, from the datasets, into crates/english/.
models:
    cargo run --release --locked -p phrasemark-models

# Every test of the Rust code.
test:
    cargo test --release --locked

# Every test of the Python package and the workflow.
test-python:
    cargo build --release --locked
    .ci/python

# Every test of the C library, the npm package and the demo, and their agreement with the rest.
test-embedding: test-python
    .ci/embedding

# The C library with its header and pkg-config file, under a prefix.
c prefix="target/c":
    scripts/install-c "{{prefix}}"

# Write the C header anew, after a change to crates/c.
header:
    WRITE_HEADER=1 cargo test --release --locked -p phrasemark-c header

# The npm package, into target/npm.
npm:
    scripts/build-javascript

# The demo page, served to this machine alone.
demo port="8000": npm
    python3 -m http.server --bind 127.0.0.1 --directory javascript/dist {{port}}

# Every reader, and the loaders of models, on 30,000 damaged files each.
fuzz:
    FUZZ_CASES=30000 cargo test --release --locked no_damaged_file

# The kernels' tests and the sample profile on 64-bit Arm, in an emulator.
neon:
    scripts/try-neon

# The commands and programs of every tutorial, on real data.
tutorials:
    scripts/try-tutorials

# Formatting, lints and types, for Rust and Python.
lint:
    .ci/lint

# Speed, scale and faults beside the peers, into docs/benchmarks.md. Needs Python, micromamba and apt.
bench:
    for tool in fasttext liblinear-train zstd bzip2 /usr/bin/time; do command -v $tool || missing=1; done; test -z "${missing-}" || $(command -v sudo) apt-get install -y fasttext liblinear-tools zstd bzip2 time
    test -d target/bench/gensim || (python3 -m venv target/bench/gensim && target/bench/gensim/bin/pip install gensim scipy wikiextractor)
    test -d target/bench/torch || micromamba create -y -p "$PWD/target/bench/torch" -c conda-forge pytorch-cpu numpy
    test -d target/bench/spacy || micromamba create -y -p "$PWD/target/bench/spacy" -c conda-forge python=3.11 spacy spacy-model-en_core_web_md python-crfsuite click
    cargo build --release --locked --bins --examples
    for name in trainer dimensions quality subwords cores limits scale kills dump loading analogies liblinear objectives tagger_limits tagger_threads; do target/bench/gensim/bin/python bench/$name.py || exit; done
    target/bench/torch/bin/python bench/tagger.py
    for name in tagging_peers tagging_cost; do target/bench/spacy/bin/python bench/$name.py || exit; done

# The classifier beside fastText and an SVM, and our p-values beside SciPy's, into docs/benchmarks.md. Needs GNU time.
bench-classifier:
    test -d target/bench/fasttext || (python3 -m venv target/bench/fasttext && target/bench/fasttext/bin/pip install 'numpy<2' fasttext-wheel scikit-learn scipy)
    cargo build --release --locked
    for name in classifier verdicts; do target/bench/fasttext/bin/python bench/$name.py || exit; done

# The embedded packages' speed, size and memory, into docs/benchmarks.md. Needs GNU time and micromamba.
bench-embedding: test-embedding
    test -d target/bench/spacy || micromamba create -y -p "$PWD/target/bench/spacy" -c conda-forge python=3.11 spacy spacy-model-en_core_web_md python-crfsuite click
    target/bench/spacy/bin/python bench/embedding.py

# Derive reports/ranges.csv anew, after a change that is meant to move results.
ranges:
    {{phrasemark}} reproduce --profile sample
    {{phrasemark}} reproduce --profile quick --strict
    {{phrasemark}} reproduce --profile applied-quick
    {{phrasemark}} ranges runs/sample runs/quick reports reports/sensitivity reports/beyond runs/applied-quick reports/applied -o reports/ranges.csv
