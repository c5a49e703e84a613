#!/usr/bin/env bash
# On Debian 12: builds Sandlot into the given folder, beside the shared libraries that another Linux would lack.
set -euo pipefail
folder=$(realpath --canonicalize-missing "$1")
cd "$(dirname "$0")/.."

scripts/setup.sh build
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cmake --preset release -B "$build" --log-level=WARNING -DSANDLOT_TESTS=OFF -DCMAKE_BUILD_RPATH="\$ORIGIN"
cmake --build "$build" --parallel "$(nproc)" --target sandlot
install -D "$build/sandlot" "$folder/sandlot"
ldd "$build/sandlot" | awk '$2 == "=>" && $1 !~ /^lib(c|m|gcc_s|stdc\+\+)\.so/ {print $3}' | xargs -r cp -L -t "$folder"
