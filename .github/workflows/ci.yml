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
          - scripts/check-all windows
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    container:
      image: node:20-bookworm
      # The sandbox tests make namespaces, and the cleanup tests need an init that reaps.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$PWD"
      - run: ${{ matrix.check }}

  build-release:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: node:20-bookworm
      options: --init --privileged
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: scripts/release
      - run: scripts/check-release
      - uses: actions/upload-artifact@v7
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
          - { runner: ubuntu-24.04, target: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, target: linux-aarch64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: release
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: tar -xzf shell-registry-*-${{ matrix.target }}.tar.gz --strip-components=1
      - run: tests/e2e/release/smoke bin/shell-registry
      - run: tests/e2e/release/smoke bin/shell-registry --shell /bin/sh
      - name: Try the tarball on an old system
        if: runner.os == 'Linux'
        run: docker run --rm --init --volume "$PWD:/src:ro" ubuntu:20.04 /src/tests/e2e/release/smoke /src/bin/shell-registry
      - name: Try the npm package
        run: |
          npm install --global --prefix "$RUNNER_TEMP/npm" --ignore-scripts ./shell-registry-*.tgz
          tests/e2e/release/smoke "$RUNNER_TEMP/npm/bin/shell-registry"
      - name: Try the bundle
        run: |
          npm --prefix packaging ci
          packaging/node_modules/.bin/mcpb unpack shell-registry-*.mcpb "$RUNNER_TEMP/a bundle"
          node tests/e2e/release/bundle-command.mjs "$RUNNER_TEMP/a bundle" >words
          # The smoke test reads full results.
          tr '\0' '\n' <words | grep -vxe --brief | tr '\n' '\0' | xargs -0 tests/e2e/release/smoke

  windows:
    needs: build-release
    strategy:
      fail-fast: false
      matrix:
        include:
          - { powershell: pwsh, console: bundled }
          - { powershell: powershell, console: bundled }
          - { powershell: pwsh, console: system }
    runs-on: windows-2025
    timeout-minutes: 40
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: release
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: 7z x -ounpacked shell-registry-*-windows-x86_64.zip
      - if: matrix.console == 'system'
        run: rm unpacked/bin/conpty.dll
      - run: npm --prefix tests/e2e/windows ci
      - run: npm --prefix tests/e2e/windows test
        env:
          SR_TEST_SERVER: ${{ github.workspace }}\unpacked\bin\shell-registry.exe
          SR_TEST_POWERSHELL: ${{ matrix.powershell }}

  windows-packages:
    needs: build-release
    runs-on: windows-2025
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: release
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm install --global --prefix "$RUNNER_TEMP/npm" --ignore-scripts ./shell-registry-*.tgz
      - name: Try npm's script for the Command Prompt
        run: node tests/e2e/release/smoke-windows.mjs "$RUNNER_TEMP\\npm\\shell-registry.cmd"
      - name: Try npm's scripts for PowerShell and Git Bash
        run: |
          cd "$RUNNER_TEMP/npm"
          pwsh -File shell-registry.ps1 --version | grep shell-registry
          powershell -ExecutionPolicy Bypass -File shell-registry.ps1 --version | grep shell-registry
          ./shell-registry --version | grep shell-registry
      - name: Try the bundle
        run: |
          npm --prefix packaging ci
          packaging/node_modules/.bin/mcpb unpack shell-registry-*.mcpb "$RUNNER_TEMP/a bundle"
          node tests/e2e/release/bundle-command.mjs "$RUNNER_TEMP/a bundle" >words
          xargs -0 node tests/e2e/release/smoke-windows.mjs <words

  # As a draft, so that a person reads the notices before anything is published.
  attach:
    if: github.ref_type == 'tag'
    needs: [test, smoke, windows, windows-packages]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - name: Check that the tag names the version
        run: test -f "shell-registry-${GITHUB_REF_NAME#v}.tgz"
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
