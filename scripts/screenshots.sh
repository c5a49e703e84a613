#!/usr/bin/env bash
# Regenerates docs/images from the views that the dashboard's tests review. `make screenshots` installs the tools first.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each picture, and the screenshot that it is made from.
declare -A pictures=(
  [runs]=runs-laptop-light
  [run]=run-laptop-light
  [trial]=trial-checks-laptop-light
  [chat]=world-chat-laptop-light
)
# The tests that take them.
tests="long_history or leads_with_its_cause or every_view_passes_review or talks_to_a_bolt_app"

shots=$(mktemp -d)
trap 'rm -rf "$shots"' EXIT
SANDLOT_SCREENSHOTS=$shots python -m pytest --quiet tests/e2e/dashboard -k "$tests"
mkdir -p docs/images
for name in "${!pictures[@]}"; do
  pngquant --force --strip --nofs --speed 1 --output "docs/images/$name.png" 128 "$shots/${pictures[$name]}.png"
done
