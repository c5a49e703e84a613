# pre-commit, from PyPI. It must be in PATH. Each target is a kind of hook.
version: 1
setup:
  - git init -q .
  - "echo 'repos: []' > .pre-commit-config.yaml"
commands:
  install: pre-commit install --hook-type {{target}} {{options}}
  uninstall: pre-commit uninstall --hook-type {{target}}
