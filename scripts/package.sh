#!/usr/bin/env bash
# Builds the wheel, the npm package and the binary's archive for this platform into dist/, for passing on.
set -euo pipefail
cd "$(dirname "$0")/.."

rm -rf dist
SANDLOT_RELEASE=ON CMAKE_BUILD_PARALLEL_LEVEL=${JOBS:-$(getconf _NPROCESSORS_ONLN)} \
  .venv/bin/python -m pip wheel --disable-pip-version-check --no-deps --wheel-dir dist .
.venv/bin/python scripts/repack.py dist/*.whl
ls dist/*
