#!/usr/bin/env bash
# Turns the action's inputs into `sandlot run`, and ends as that does.
set -euo pipefail

read -rd '' -a scenarios <<<"$SANDLOT_INPUT_SCENARIOS" || true
read -rd '' -a further <<<"$SANDLOT_INPUT_ARGS" || true
options=(--json "$SANDLOT_REPORTS/report.json" --junit "$SANDLOT_REPORTS/junit.xml" --markdown "$SANDLOT_REPORTS/report.md")
options+=(--html "$SANDLOT_REPORTS/report.html")

baseline=${SANDLOT_CACHED_BASELINE:-$SANDLOT_INPUT_BASELINE}
[[ -z $baseline ]] || options+=("--baseline=$baseline")
[[ -z $SANDLOT_INPUT_FAIL_ON ]] || options+=("--fail-on=$SANDLOT_INPUT_FAIL_ON")
[[ -z $SANDLOT_INPUT_SPEC_ID ]] || options+=("--spec-id=$SANDLOT_INPUT_SPEC_ID")
options+=("${further[@]}")
[[ -z $SANDLOT_INPUT_AGENT ]] || options+=(-- sh -c "$SANDLOT_INPUT_AGENT")

export SANDLOT_URL=${SANDLOT_INPUT_URL:-${SANDLOT_URL:-}} SANDLOT_TOKEN=${SANDLOT_INPUT_TOKEN:-${SANDLOT_TOKEN:-}}
[[ -n $SANDLOT_URL && -n $SANDLOT_TOKEN ]] || unset SANDLOT_URL SANDLOT_TOKEN

status=0
"$SANDLOT_BINARY" run "${scenarios[@]/#-/./-}" "${options[@]}" || status=$?

if [[ -n $SANDLOT_CACHED_BASELINE && $status -lt 128 && -s $SANDLOT_REPORTS/report.json ]]; then
  cp "$SANDLOT_REPORTS/report.json" "$SANDLOT_CACHED_BASELINE"
  echo carried=true >>"$GITHUB_OUTPUT"
fi
exit "$status"
