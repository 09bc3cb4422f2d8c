# This workflow passes actionlint, but it has not yet run: nothing has been tested on macOS or Windows.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Everything, on lavapipe and in Chrome.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Put conda on the path, for lavapipe and the validation layer
        run: echo "$CONDA/condabin" >>"$GITHUB_PATH"
      - run: .ci/run
        env:
          WGSLGEN_CHROMIUM: google-chrome

  # All but the browser's tests, on the runners' virtual Metal device and on WARP.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - name: Check files out as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: scripts/setup.sh gpu
      - run: go test -timeout 40m -skip InBrowser ./...
      - run: go test ./runtime/native/...
        env:
          CGO_ENABLED: "0"
