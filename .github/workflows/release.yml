# This workflow passes actionlint, and has not yet been run. It keeps the files as artifacts, and publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag names the version
        if: github.ref_type == 'tag'
        run: test "$(./sluice --version)" = "sluice ${GITHUB_REF_NAME#v}"
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: sluice-${{ runner.os }}-${{ runner.arch }}
          path: bootstrap/target/release
          compression-level: 0
          if-no-files-found: error
