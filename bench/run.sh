#!/bin/sh
# bench/run.sh [SUITE] measures the built binary against its targets. The suite `peers` may be followed by its works,
# `growth` by its subjects, and `soak`, which runs only when it is named, by its minutes.
# Exits 1 if it misses one, and 2 if it cannot be measured.
set -eu

project="$(dirname "$0")/.."
build="$project/build"
github="$project/node_modules/@octokit/openapi/generated/api.github.com.json"
data="$(mktemp -d)"
installed="$(mktemp -d)"
trap 'rm -rf "$data" "$installed"' EXIT

# A copy, as users have. The file that the linker has just written is mapped in larger pieces, and shows 4 MB more.
sandlot="$installed/sandlot"
cp "${SANDLOT_BIN:-$build/sandlot}" "$sandlot"

alone() {
  "$build/bench/sandlot-bench" "$sandlot" "$data" "$github" "$project" "$@"
}

beside_peers() {
  node="$(PATH="$build/peers/bin:$PATH" command -v node)"
  python3 "$project/bench/peers/compare.py" "$sandlot" "$build/bench/bare-server" "$node" "$github" "$@"
}

growth() {
  python3 "$project/bench/growth/measure.py" "$sandlot" "$@"
}

status=0
if [ $# -eq 0 ]; then
  alone || status=$?
  growth || status=$(($? > status ? $? : status))
  beside_peers || status=$(($? > status ? $? : status))
elif [ "$1" = peers ]; then
  shift
  beside_peers "$@" || status=$?
elif [ "$1" = growth ]; then
  shift
  growth "$@" || status=$?
elif [ "$1" = soak ]; then
  shift
  python3 "$project/bench/growth/soak.py" "$sandlot" "$@" || status=$?
else
  alone "$@" || status=$?
fi
exit "$status"
