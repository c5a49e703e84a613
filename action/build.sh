#!/usr/bin/env bash
# Puts a working binary at SANDLOT_BINARY, unless the cache already has. It needs Debian 12.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

"$SANDLOT_BINARY" --version 2>/dev/null && exit 0
# A cached binary may lack only its shared libraries.
scripts/setup.sh build
"$SANDLOT_BINARY" --version 2>/dev/null && exit 0
make
install -D build/sandlot "$SANDLOT_BINARY"
