#!/usr/bin/env bash
# Runs the named fuzzers, or all, for FUZZ_SECONDS each, and names those that found something. `make fuzz` builds them
# first. Corpora, logs and findings stay in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${FUZZ_SECONDS:-300}
targets=("$@")
[[ ${#targets[@]} -gt 0 ]] || mapfile -t targets < <(ls tests/fuzz/seeds)

failed=()
for target in "${targets[@]}"; do
  folder=build/fuzz/$target
  mkdir -p "$folder/corpus"
  for seed in "tests/fuzz/seeds/$target"/*; do
    if [[ $seed == *.lines ]]; then
      split --lines=1 "$seed" "$folder/corpus/line-"
    else
      cp "$seed" "$folder/corpus"
    fi
  done

  # Leaks are looked for once, at the end: the targets' caches would set off a search after most inputs. With
  # this much code, the entropic schedule takes a third of the time.
  options=(-max_total_time="$seconds" -timeout=30 -rss_limit_mb=2048 -malloc_limit_mb=256 -detect_leaks=0
    -entropic=0 -print_final_stats=1 -artifact_prefix="$folder/")
  words=tests/fuzz/dictionaries/$target.txt
  if [[ -f $words ]]; then
    tr ' ' '\n' <"$words" | sed 's/.*/"&"/' >"$folder/dictionary"
    options+=(-dict="$folder/dictionary" -max_len=2048)
  else
    options+=(-max_len=8192)
  fi

  echo "-- $target"
  if UBSAN_OPTIONS=print_stacktrace=1 "build/sanitize/tests/fuzz/fuzz_$target" "${options[@]}" "$folder/corpus" \
    2>"$folder/log"; then
    grep '^Done' "$folder/log" || true
  else
    grep -v '^#[0-9]' "$folder/log" | tail -n 60
    failed+=("$target")
  fi
done

if [[ ${#failed[@]} -gt 0 ]]; then
  printf 'found something: %s\n' "${failed[@]}" >&2
  exit 1
fi
