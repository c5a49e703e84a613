#!/usr/bin/env bash
# Installs the wheel and the npm package in dist/, each into an empty folder, and makes a first run with each.
set -euo pipefail
dist=$(cd "$(dirname "$0")/../dist" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/python" "$folder/node"

cd "$folder/python"
python3 -m venv .venv
.venv/bin/pip install --quiet --disable-pip-version-check --no-index "$dist"/*.whl
.venv/bin/sandlot init
.venv/bin/sandlot run scenarios/

cd "$folder/node"
npm install --offline --no-audit --no-fund --prefix . "$dist"/*.tgz
node_modules/.bin/sandlot init
node_modules/.bin/sandlot run scenarios/
