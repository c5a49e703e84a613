version: 1
limitations: husky 9 has no command that uninstalls it.
commands:
  install: husky
scopes:
  user:
    unsupported: hooks belong to a repository
  project:
    user_files:
      project/.husky/pre-commit: npm test
    effects:
      - folder: project/.husky/_
      - file: project/.husky/_/h
        payload: package/husky
      - file: project/.husky/_/pre-commit
        contains: /h"
        mode: "755"
      - section: project/.git/config
        start: hooksPath = *
        until: "*"
        contains: .husky/_
        stale: "\thooksPath = .husky"
        above: "[core]\n\tabbrev = 12"
        below: "[pull]\n\trebase = true"
