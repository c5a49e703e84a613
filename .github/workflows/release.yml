# A tag like v1.2.3 makes a draft release with the packages. Started by hand, it only builds and tries them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: node:22-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build the packages
        # Debian serves the source of only the current glibc.
        run: |
          apt-get -qq update
          apt-get -qq install --only-upgrade libc6-dev
          make package
      - run: scripts/try_packages.sh
      - name: Fetch the source of the glibc that was linked, as the LGPL asks
        run: |
          sed -i 's/^Types: deb$/Types: deb deb-src/' /etc/apt/sources.list.d/debian.sources
          apt-get -qq update
          version=$(dpkg-query --show --showformat="\${source:Version}" libc6-dev)
          mkdir glibc-source
          (cd glibc-source && apt-get source --download-only "glibc=$version")
          tar -cf "dist/glibc-source-$(uname -m).tar" glibc-source
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/

  # Sandlot has never been run on macOS. A failure here leaves its packages out, and does not hold the release back.
  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    continue-on-error: true
    timeout-minutes: 180
    env:
      MACOSX_DEPLOYMENT_TARGET: "15.0"
      # Its library is the first of Apple's with std::jthread.
      DEVELOPER_DIR: /Applications/Xcode_26.0.app
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Build the packages
        run: |
          brew install abseil boost cli11 cmake cmark-gfm fmt libyaml ninja openssl@3 pkgconf re2
          JOBS=$(getconf _NPROCESSORS_ONLN) make package
      - run: scripts/try_packages.sh
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # Fails unless the tag is the project's version.
          ls "dist/sandlot-${GITHUB_REF_NAME#v}-linux-x64.tgz"
          git archive --prefix=sandlot/ --output=dist/sandlot-source.tar.gz HEAD
          (cd dist && sha256sum -- *) > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/* SHA256SUMS
