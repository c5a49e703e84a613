#!/usr/bin/env bash
# The action's first step: names the binary, the folder of reports and the caches, as the step's outputs.
set -euo pipefail

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }
digest() { sha256sum | cut -c1-20; }

# Branches' names are hashed, so that the prefix of "main" is no prefix of "main-2".
prefix_of() {
  echo "sandlot-baseline-1-$(printf '%s\0' "$SANDLOT_INPUT_SCENARIOS" "$SANDLOT_INPUT_SPEC_ID" "${SANDLOT_SUITE:-}" "$1" | digest)-"
}

home=$RUNNER_TEMP/sandlot
mkdir -p "$home"
output reports "$(mktemp -d "$home/reports.XXXXXX")"

if installed=$(command -v sandlot); then
  output binary "$installed"
else
  sources=$(cd "$GITHUB_ACTION_PATH" && find src starters cmake CMake* -type f -print0 | sort -z | xargs -0 sha256sum | digest)
  output binary "$home/bin/sandlot"
  output binary_key "sandlot-binary-$(uname -m)-$(digest </etc/os-release)-$sources"
fi

url=${SANDLOT_INPUT_URL:-${SANDLOT_URL:-}}
token=${SANDLOT_INPUT_TOKEN:-${SANDLOT_TOKEN:-}}
[[ -z $url || -z $token ]] || exit 0
[[ $SANDLOT_INPUT_BASELINE != *.json && ! -f $SANDLOT_INPUT_BASELINE ]] || exit 0
[[ -z $url ]] || echo "::warning::There is no sandlot_token, as on a fork's pull request, so the server is not used."

branch=${SANDLOT_INPUT_BASELINE:-${GITHUB_BASE_REF:-$GITHUB_REF_NAME}}
# A branch that has not been built yet starts from the default one.
fallback=${SANDLOT_INPUT_BASELINE:-${GITHUB_BASE_REF:-$SANDLOT_DEFAULT_BRANCH}}
rm -f "$home/baseline.json"
output cached_baseline "$home/baseline.json"
output baseline_prefix "$(prefix_of "$branch")"
output fallback_prefix "$(prefix_of "$fallback")"
output baseline_key "$(prefix_of "$branch")$GITHUB_RUN_ID-${GITHUB_RUN_ATTEMPT:-1}"

# Other events, such as pull_request_target, name the base branch but may test a pull request's code.
if [[ $GITHUB_EVENT_NAME =~ ^(push|schedule|workflow_dispatch)$ && $GITHUB_REF == "refs/heads/$branch" ]]; then
  output saves true
fi
