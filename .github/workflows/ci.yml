name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        check:
          - .ci/run
          - scripts/check-all sanitize
          - scripts/check-all includes
          - scripts/check-all cross
          - scripts/check-all guides
          - scripts/check-all soak
          - scripts/check-all corpus
          - scripts/check-all podman
          - scripts/check-all kernel
          - scripts/check-all toolchains
          - scripts/check-all clients
          - scripts/check-all view
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      image: node:20-bookworm
      # The sandbox tests make namespaces, and the cleanup tests need an init that reaps.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$PWD"
      - run: ${{ matrix.check }}

  build-release:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: node:20-bookworm
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/release
      - run: scripts/check-release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: build/release/
          if-no-files-found: error

  smoke:
    needs: build-release
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, target: macos-arm64 }
          - { runner: macos-15-intel, target: macos-x86_64 }
          - { runner: ubuntu-22.04, target: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, target: linux-aarch64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: tar -xzf shell-registry-*-${{ matrix.target }}.tar.gz --strip-components=1
      - run: tests/e2e/release/smoke bin/shell-registry
      - run: tests/e2e/release/smoke bin/shell-registry --shell /bin/sh

  # As a draft, so that a person reads the notices before anything is published.
  attach:
    if: github.ref_type == 'tag'
    needs: [test, smoke]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Check that the tag names the version
        run: test -f "shell-registry-${GITHUB_REF_NAME#v}.tgz"
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
