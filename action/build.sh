#!/usr/bin/env bash
# Puts a working binary in SANDLOT_BINARY_FOLDER, unless the cache already has.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"
folder=$SANDLOT_BINARY_FOLDER

"$folder/sandlot" --version 2>/dev/null && exit 0
mkdir -p "$folder"
if docker info >/dev/null 2>&1; then
  # Files travel by pipe: a mount would leave root's files behind, and fail from inside another container.
  action/sources.sh | tar --create --null --files-from=- |
    docker run --rm --interactive --workdir /sandlot debian:12 \
      sh -c 'tar --extract && action/compile.sh out >&2 && tar --create --directory=out .' |
    tar --extract --directory="$folder"
elif grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
  action/compile.sh "$folder"
else
  echo "::error::Building Sandlot needs Docker or Debian 12. Or put \`sandlot\` on the PATH in an earlier step."
  exit 1
fi
"$folder/sandlot" --version
