name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: debian:bookworm
      options: --privileged # Blender 4.3 runs in a root of its own, through bubblewrap
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git make python3-venv
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
