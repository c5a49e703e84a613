#!/usr/bin/env bash
# Runs each script in $STEPS in this one shell. Beside it, it leaves the output, and the commands that failed.
# The functions are for those scripts.
# shellcheck disable=SC2317,SC2329
set -uo pipefail
ip link set lo up

# Starts a command that a reader would leave in another terminal, and returns once it has printed PATTERN.
until_it_says() {
  local pattern=$1 log
  shift
  log=$(mktemp "$STEPS/XXXXXX.log")
  "$@" >"$log" 2>&1 &
  until grep -q "$pattern" "$log"; do
    kill -0 $! 2>/dev/null || { cat "$log" && return 1; }
    sleep 0.02
  done
}

sandlot() {
  if [[ $1 == serve || " $* " == *" --serve "* ]]; then
    until_it_says 'https\?://' "$SANDLOT_BIN" "$@"
  else
    "$SANDLOT_BIN" "$@"
  fi
}

build/sandlot() { sandlot "$@"; }

redis-server() { until_it_says "Ready to accept" command redis-server "$@"; }

# Serves a world as $world, and exports its variables.
enter() {
  [[ -f .sandlot/server.json ]] || sandlot serve --port 0 || return
  world=$(sandlot world new "$1") && eval "$(sandlot world env "$world")"
}

# Starts a server at $team, as someone else would have.
team_server() {
  export SANDLOT_ADMIN_TOKEN=0123456789abcdef0123456789abcdef0123 team=http://127.0.0.1:8100
  sandlot serve --team --port 8100 --data ../team
}

# As `sandlot check`, but a warning fails too.
check_strictly() {
  local said
  said=$(sandlot check "$@" 2>&1) && [[ $said != *warning:* ]] && return
  echo "$said"
  return 1
}

# Plays a scenario with an agent that does nothing. Its checks may fail, but each must come to a verdict.
run_idly() {
  rm -f idle.json
  sandlot run "$1" --json idle.json --proxy -- true || :
  python3 -IS -c '
import json
[trial] = json.load(open("idle.json"))["scenarios"][0]["trials"]
assert trial["checks"] and all(c["status"] in ("pass", "fail") or c["kind"] == "judge" for c in trial["checks"])'
}

# Functions do not inherit the trap, so a failure is noted once.
trap 'echo "$? ${BASH_COMMAND:0:80}" | head -n 1 >>"$step.failed"' ERR
for step in "$STEPS"/*.sh; do
  : >"$step.failed"
  # shellcheck disable=SC1090
  source "$step" >"$step.out" 2>&1
  : >"$step.done"
done
