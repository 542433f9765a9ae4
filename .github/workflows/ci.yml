name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      # Clippy's lints change from release to release.
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      # It downloads the datasets. They are not cached, since some may not be passed on.
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

  packages:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-15, library: libphrasemark_c.dylib }
          - { os: windows-2025, library: phrasemark_c.dll.lib }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Rust
        run: |
          cargo test --release --locked -p phrasemark-simd -p phrasemark-runtime -p phrasemark-c
          cargo run --release --locked -p phrasemark-example | grep 'LOC London'
      - name: C
        run: |
          scripts/install-c target/c
          clang examples/c/tag.c -I target/c/include target/c/lib/${{ matrix.library }} -o target/c/lib/tag.exe
          target/c/lib/tag.exe | grep 'LOC London'
      - name: JavaScript
        run: |
          scripts/build-javascript
          cd target/npm
          cp ../../examples/javascript/tag.mjs .
          npm install --prefix . ./phrasemark-*.tgz
          node tag.mjs | grep 'LOC London'
      - name: Python and the command line
        run: |
          pip install . pytest spacy
          python examples/python/tag.py | grep 'LOC London'
          echo 'Ada Lovelace lived in London.' | phrasemark ner tag | grep 'LOC'
          pytest python/tests/test_pipe.py python/tests/test_spacy.py
