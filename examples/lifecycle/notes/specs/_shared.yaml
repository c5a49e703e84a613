# NOTES_DEFECT=leftover-section sandlot lifecycle examples/lifecycle/notes/specs --repo examples/lifecycle/notes/tool
version: 1
image: python:3.12-slim
prepare:
  - mkdir bin && printf '#!/bin/sh\nexec python3 -S /sandlot/tool/notes.py "$@"\n' > bin/notes && chmod +x bin/notes
path: bin
pass_env: [NOTES_DEFECT, NOTES_SLEEP]
timeout: 1m
commands:
  install: notes install {{target}} --scope {{scope}} {{options}}
  uninstall: notes uninstall {{target}} --scope {{scope}}
  uninstall_all: notes uninstall --scope {{scope}}
  purge: notes purge --scope {{scope}}
scopes:
  user:
    generated: home/.notes/cache
  project:
    generated: project/.notes/cache
catalog:
  command: notes targets
