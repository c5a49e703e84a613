#!/usr/bin/env bash
# Runs every format, lint and type check, and names those that failed. With --format, rewrites files instead.
# `make lint` and `make format` install the tools first.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/.venv/bin:$PWD/node_modules/.bin:$PATH

# Without a work tree the lists below would be empty, and the checks would pass.
git rev-parse --is-inside-work-tree >/dev/null

# Files that are tracked or new, and not deleted.
files() {
  git ls-files -z --cached --others --exclude-standard -- "$@" | while IFS= read -rd '' file; do
    [[ ! -f $file ]] || echo "$file"
  done
}

mapfile -t cpp_files < <(files '*.cpp' '*.hpp')
mapfile -t cpp_sources < <(files '*.cpp')
mapfile -t shell_files < <(files '*.sh' .ci/run)
mapfile -t python_folders < <(files '*.py' ':!tests/' | xargs -rd '\n' dirname | sort -u)

if [[ ${1:-} == --format ]]; then
  clang-format-22 -i "${cpp_files[@]}"
  ruff check --quiet --select I --fix
  ruff format --quiet
  prettier --log-level warn --write dashboard
  exit
fi

failed=()
check() {
  local name=$1
  shift
  echo "-- $name"
  "$@" || failed+=("$name")
}

check clang-format clang-format-22 --dry-run --Werror "${cpp_files[@]}"
check "ruff check" ruff check --quiet
check "ruff format" ruff format --quiet --diff
# One folder at a time, because mypy refuses two modules of one name, and many examples have an agent.py.
for folder in "${python_folders[@]}"; do
  check "mypy $folder" mypy --no-error-summary "$folder"/*.py
done
check tsc tsc --project sdk/typescript --noEmit
check "tsc dashboard" tsc --project dashboard
check prettier prettier --log-level warn --check dashboard
check eslint eslint --max-warnings 0 .
check shellcheck shellcheck "${shell_files[@]}"
check actionlint python scripts/lint_action.py build/tools/actionlint
check "actionlint workflows" build/tools/actionlint .github/workflows/*.yml examples/ci/lifecycle.yml
check clang-tidy python scripts/tidy.py --jobs "${JOBS:-$(nproc)}" "${cpp_sources[@]}"

if [[ ${#failed[@]} -gt 0 ]]; then
  printf 'failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
