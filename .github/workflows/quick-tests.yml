# This workflow has not been run yet: Sánh has so far been tried only on Linux.
name: Quick tests on Windows and macOS

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Quick tests
        run: python run.py test --quick
      - name: The real server and its worker
        run: .venv/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}/pytest tests/test_docs.py tests/annotator/jobs -k "not postgresql"
        shell: bash
