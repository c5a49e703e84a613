# The skill installer of graphifyy, from PyPI. `graphify` must be in PATH.
version: 1
prepare:
  # The installed package is where the payloads are.
  - cp -R "$(dirname "$(command -v graphify)")"/../lib/python*/site-packages/graphify .
# Empty lock files, in either scope.
ignore: home/.cache/graphify/skill-locks
scopes:
  user:
    commands:
      install: graphify install --platform {{target}} {{options}}
      uninstall: graphify uninstall
      uninstall_all: graphify uninstall
  project:
    commands:
      install: graphify install --project --platform {{target}} {{options}}
      uninstall: graphify uninstall --project --platform {{target}}
      uninstall_all: graphify uninstall --project
      purge: graphify uninstall --purge
    generated: project/graphify-out
catalog:
  command: "graphify install --help | sed -n 's/^Platforms: //p'"
  untested:
    windows: &windows it is for Windows
    antigravity-windows: *windows
    agents: &later it has no spec yet
    antigravity: *later
    codebuddy: *later
    cursor: *later
    devin: *later
    kilo: *later
    opencode: *later
    trae-cn: *later
