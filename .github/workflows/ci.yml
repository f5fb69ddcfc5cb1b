name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # ThreadSanitizer cannot map its memory under the runner's wider address randomisation.
      - run: sudo sysctl vm.mmap_rnd_bits=28
      # The runner has conda, which installs Jolt.
      - run: PATH="$PATH:$CONDA/condabin" .ci/run
