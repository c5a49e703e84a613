#!/usr/bin/env bash
# The action's first step: names the binary, the folder of reports and the caches, as the step's outputs.
set -euo pipefail

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }
digest() { sha256sum | cut -c1-20; }

# Jobs that select different scenarios keep different baselines. Options such as --trials have no bearing.
selection() {
  local words word before=
  read -rd '' -a words <<<"$SANDLOT_INPUT_ARGS" || true
  printf '%s\0' "$SANDLOT_INPUT_SCENARIOS" "$SANDLOT_INPUT_SPEC_ID" "${SANDLOT_SUITE:-}"
  for word in "${words[@]}"; do
    [[ ! $before =~ ^--(suite|filter|spec-id|shard)$ ]] || word=$before=$word
    [[ ! $word =~ ^--(suite|filter|spec-id|shard)= ]] || printf '%s\0' "$word"
    before=$word
  done
}

# Branches' names are hashed, so that the prefix of "main" is no prefix of "main-2".
prefix_of() { echo "sandlot-baseline-1-$({ selection && echo "$1"; } | digest)-"; }

home=$RUNNER_TEMP/sandlot
mkdir -p "$home"
output reports "$(mktemp -d "$home/reports.XXXXXX")"

if installed=$(command -v sandlot); then
  output binary "$installed"
else
  sources=$(cd "$GITHUB_ACTION_PATH" && action/sources.sh | xargs -0 sha256sum | digest)
  output binary "$home/bin/sandlot"
  output binary_folder "$home/bin"
  output binary_key "sandlot-binary-$(uname -m)-$sources"
fi

url=${SANDLOT_INPUT_URL:-${SANDLOT_URL:-}}
token=${SANDLOT_INPUT_TOKEN:-${SANDLOT_TOKEN:-}}
[[ -z $url || -z $token ]] || exit 0
[[ $SANDLOT_INPUT_BASELINE != *.json && $SANDLOT_INPUT_BASELINE != [/.]* ]] || exit 0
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
[[ $GITHUB_EVENT_NAME =~ ^(push|schedule|workflow_dispatch)$ && $GITHUB_REF == "refs/heads/$branch" ]] || exit 0
# So may these, if the job checks out another ref.
if head=$(git -c safe.directory="$PWD" rev-parse --quiet --verify HEAD 2>/dev/null) && [[ $head != "${GITHUB_SHA:-$head}" ]]; then
  echo "::notice::The checkout is not the commit that started this job, so its result does not become the baseline."
  exit 0
fi
output saves true
