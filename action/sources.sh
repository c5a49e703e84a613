#!/usr/bin/env bash
# Lists the files that a build may read, each ended by a NUL.
set -euo pipefail
cd "$(dirname "$0")/.."

find . -regextype posix-extended -regex '\./(\..*|build|build-wheel|dist|docs|tests)|.*/(node_modules|__pycache__)' -prune -o -type f -print0 |
  LC_ALL=C sort -z
