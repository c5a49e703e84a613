# Git LFS, from Debian. `git-lfs` must be in PATH.
version: 1
setup: git init -q .
env:
  GIT_CONFIG_NOSYSTEM: "1"
