#!/usr/bin/env bash
# Installs what a task needs and this machine lacks: Debian packages, .venv, node_modules and actionlint.
# It prints nothing if nothing is missing.
set -euo pipefail
cd "$(dirname "$0")/.."

task=${1:-test}
if [[ $# -gt 1 || ! $task =~ ^(build|demo|test|bench|lint|sanitize|conformance|package|screenshots)$ ]]; then
  echo "usage: scripts/setup.sh [build|demo|test|bench|lint|sanitize|conformance|package|screenshots]" >&2
  exit 2
fi

debian_packages() {
  echo g++ make cmake ninja-build ccache mold pkg-config tzdata
  echo libssl-dev libboost1.81-dev libboost-json1.81-dev libboost-url1.81-dev libfmt-dev libabsl-dev libcli11-dev
  echo libhiredis-dev zlib1g-dev
  echo libre2-dev libmimalloc-dev libyaml-dev libsqlite3-dev doctest-dev librapidcheck-dev
  echo libcmark-gfm-dev libcmark-gfm-extensions-dev libpq-dev
  echo ca-certificates
  command -v node >/dev/null || echo nodejs
  command -v npm >/dev/null || echo npm
  [[ $task != build ]] || return 0
  command -v redis-server >/dev/null || echo redis-server
  [[ -x .venv/bin/pip && -x .venv/bin/python ]] || python3 -c 'import ensurepip' 2>/dev/null || echo python3-venv
  [[ $task != demo ]] || return 0
  command -v git >/dev/null || echo git
  command -v bwrap >/dev/null || echo bubblewrap
  [[ $task != test ]] || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || echo postgresql
  command -v curl >/dev/null || echo curl
  command -v openssl >/dev/null || echo openssl
  [[ -x /usr/sbin/haproxy ]] || command -v haproxy >/dev/null || echo haproxy
  command -v ip >/dev/null || echo iproute2
  [[ ! $task =~ test|bench|screenshots ]] || command -v chromium >/dev/null || echo chromium
  [[ ! $task =~ test|bench|screenshots ]] || echo fonts-inter fonts-jetbrains-mono fonts-noto-color-emoji
  [[ $task != screenshots ]] || echo pngquant
  [[ $task != bench ]] || echo wrk
  [[ $task != bench ]] || command -v java >/dev/null || echo default-jre-headless
  [[ $task != lint ]] || echo clang-22 clang-format-22 clang-tidy-22 shellcheck
  [[ $task != sanitize ]] || echo clang-22 libclang-rt-22-dev llvm-22
  [[ $task != lint ]] || command -v go >/dev/null || echo golang-go
}

as_root() {
  if [[ $EUID -eq 0 ]]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "error: there is no sudo here; run this as root: $*" >&2
    return 1
  fi
}

install_debian_packages() {
  local wanted installed package missing=()
  read -ra wanted <<<"$(debian_packages | tr '\n' ' ')"
  if ! command -v dpkg-query >/dev/null; then
    [[ -f build/build.ninja ]] || echo "This is not Debian. Install your system's equivalents of: ${wanted[*]}" >&2
    return
  fi
  installed=$(dpkg-query --show --showformat='<${Package} ${db:Status-Status}>' "${wanted[@]}" 2>/dev/null || true)
  for package in "${wanted[@]}"; do
    [[ $installed == *"<$package installed>"* ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  echo "Installing Debian packages: ${missing[*]}"
  # One source that is out of reach need not stop the installation, which fails by itself if it matters.
  as_root apt-get -qq update || true
  # Tests start their own PostgreSQL, and Debian would make a cluster for the system and leave it running.
  local no_cluster=/etc/postgresql-common/createcluster.d/sandlot-setup.conf
  if [[ " ${missing[*]} " == *" postgresql "* ]]; then
    as_root mkdir -p "${no_cluster%/*}"
    echo "create_main_cluster = false" | as_root tee $no_cluster >/dev/null
  fi
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}"
  [[ ! -f $no_cluster ]] || as_root rm $no_cluster
}

# A copy of each list that has been installed tells whether it has changed since.
install_python_packages() {
  local venv=${2:-.venv} options=("${@:3}")
  local list=requirements/$1.txt copy=$venv/installed-$1.txt
  [[ -x $venv/bin/pip && -x $venv/bin/python ]] || python3 -m venv --clear "$venv"
  cmp --silent "$list" "$copy" && return
  echo "Installing $list into $venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "${options[@]}" --requirement "$list"
  cp "$list" "$copy"
}

install_npm_packages() {
  local copy=node_modules/.installed-lock.json
  cmp --silent package-lock.json "$copy" && return
  echo "Installing package-lock.json into node_modules"
  npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  cp package-lock.json "$copy"
}

# What examples/lifecycle tests. Git LFS is only unpacked: installing its package would run `git lfs install` here.
install_installers() {
  local folder=build/installers
  install_python_packages installers $folder --no-deps
  [[ ! -x $folder/bin/git-lfs ]] && command -v dpkg-deb >/dev/null || return 0
  echo "Unpacking Debian's git-lfs into $folder"
  (
    cd $folder
    apt-get -qq download git-lfs 2>/dev/null || { as_root apt-get -qq update && apt-get -qq download git-lfs; }
    dpkg-deb --fsys-tarfile git-lfs_*.deb | tar --extract --strip-components=2 ./usr/bin/git-lfs
    rm git-lfs_*.deb
  )
}

# The servers that the benchmarks run beside Sandlot. They need a newer Node than Debian 12 has.
install_peers() {
  (cd bench/peers && install_npm_packages)
  [[ ! -x build/peers/bin/node && $(node --print 'parseInt(process.versions.node)') -lt 24 ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "error: the peers need Node 24 or later; put it on PATH, or put micromamba there to have it installed" >&2
    return 1
  fi
  echo "Installing Node 24 into build/peers"
  micromamba create --quiet --yes --prefix "$PWD/build/peers" --channel conda-forge nodejs=24
}

# A release that Debian 12's Go can build.
install_actionlint() {
  local version=1.7.7
  [[ $(build/tools/actionlint -version 2>/dev/null) != "v$version"$'\n'* ]] || return 0
  echo "Installing actionlint $version into build/tools"
  CGO_ENABLED=0 GOBIN=$PWD/build/tools go install "github.com/rhysd/actionlint/cmd/actionlint@v$version"
}

install_debian_packages
[[ $task != build ]] || exit 0
install_python_packages demo
[[ $task != demo ]] || exit 0
[[ $task == package ]] || install_python_packages development
[[ $task != conformance ]] || install_python_packages schemathesis build/conformance/venv
[[ $task != test ]] || install_installers
install_npm_packages
[[ $task != bench ]] || install_peers
[[ $task != lint ]] || install_actionlint
