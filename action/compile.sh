#!/usr/bin/env bash
# On Debian 12: builds the static binary, which runs on any Linux, into the given folder.
set -euo pipefail
folder=$(realpath --canonicalize-missing "$1")
cd "$(dirname "$0")/.."

scripts/setup.sh build
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cmake --preset release -B "$build" --log-level=WARNING -DSANDLOT_TESTS=OFF -DSANDLOT_DASHBOARD=ON
cmake --build "$build" --parallel "$(nproc)" --target sandlot_static
install -D "$build/sandlot_static" "$folder/sandlot"
