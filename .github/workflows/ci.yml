name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"  # weekly: dependencies are unpinned, so this run tests their latest releases
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The tests describe this course's lessons. The Site workflow checks a lecturer's own course.
  course:
    runs-on: ubuntu-latest
    outputs:
      is-original: ${{ steps.identify.outputs.is-original }}
    steps:
      - uses: actions/checkout@v7
      - id: identify
        run: if grep -qx 'id = "perceptron"' notebooks/course.toml; then echo is-original=true >> "$GITHUB_OUTPUT"; fi

  test:
    needs: course
    if: needs.course.outputs.is-original
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version-file: .node-version
      - uses: mamba-org/setup-micromamba@v3
      - run: bash .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

  hosted-environments:
    needs: course
    if: needs.course.outputs.is-original && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [test-colab, test-conda, test-jupyterlab, test-jupyterlab JUPYTERLAB=4.5]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: mamba-org/setup-micromamba@v3
      - run: make ${{ matrix.target }}
        env:
          CHROMIUM: /usr/bin/google-chrome
