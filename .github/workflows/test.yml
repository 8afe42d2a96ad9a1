name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

# Hosted runners have no GPU, so the kernels run in the simulator.
jobs:
  ci:
    name: Lint and both levels of tests
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.1-devel-ubuntu24.04
    timeout-minutes: 90
    steps:
      # Without git, the checkout would be an archive, in which lint cannot list the sources.
      - run: apt-get update && apt-get install -y --no-install-recommends git
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD" && bash .ci/run

  conda:
    name: The quick tests, with conda-forge's tools
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
          cache-environment: true
      - run: ./run_all.sh test
        shell: bash -el {0}
