name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # .ci/run installs Debian 12's packages. There is no CUDA toolkit here, so it skips that backend.
    container: debian:12
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
