name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yaml

  # On Linux, because its executable is compiled to machine code, and only that system can do so.
  package-linux:
    needs: check
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci
      - run: npm run package -- --platform linux-amd64
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: release/*.tar.gz

  # On a Mac, because only there can the macOS executables be signed.
  package:
    needs: package-linux
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: The tag must be the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci
      - uses: actions/download-artifact@v4
        with: {name: linux, path: release}
      - run: npm run package -- --prebuilt linux-amd64 --manifest release/krew-manifest.yaml --base-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release/*.*

  smoke-test:
    needs: package
    strategy:
      matrix:
        include:
          - {platform: linux-amd64, runner: ubuntu-latest}
          - {platform: linux-arm64, runner: ubuntu-24.04-arm}
          - {platform: darwin-amd64, runner: macos-15-intel}
          - {platform: darwin-arm64, runner: macos-latest}
          - {platform: windows-amd64, runner: windows-latest}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: release, path: release}
      - run: scripts/smoke-test.sh release/*-${{ matrix.platform }}.tar.gz
        shell: bash

  release:
    needs: smoke-test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with: {name: release, path: release}
      - run: npm ci
      - run: npm pack --pack-destination release
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes release/*
        env:
          GH_TOKEN: ${{ github.token }}
