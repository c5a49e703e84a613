version: 1
description: An assistant with skills, rules and hooks.
scopes:
  user:
    effects:
      - folder: home/.alpha/skills/notes
        payload: payload
      - section: home/.alpha/RULES.md
        start: <!-- notes:start -->
        end: <!-- notes:end -->
        contains: notes skill
      - json: home/.alpha/settings.json
        at: /hooks/start
        match: "notes "
        excludes: --strict
        stale: {command: notes old-hook}
      - backup: home/.alpha/settings.json.bak
        of: home/.alpha/settings.json
    legacy: home/.alpha/notes.md
    user_files:
      home/.alpha/config.toml: theme = "dark"
  project:
    effects:
      - folder: project/.alpha/skills/notes
        payload: payload
      - section: project/.alpha/RULES.md
        start: <!-- notes:start -->
        end: <!-- notes:end -->
        contains: notes skill
      - json: project/.alpha/settings.json
        at: /hooks/start
        match: "notes "
        excludes: --strict
        stale: {command: notes old-hook}
      - backup: project/.alpha/settings.json.bak
        of: project/.alpha/settings.json
    legacy: project/.alpha/notes.md
    user_files:
      project/.alpha/config.toml: theme = "dark"
    variants:
      strict:
        options: --strict
        effects:
          - folder: project/.alpha/skills/notes
            payload: payload
          - section: project/.alpha/RULES.md
            start: <!-- notes:start -->
            end: <!-- notes:end -->
            contains: notes skill
          - json: project/.alpha/settings.json
            at: /hooks/start
            match: "notes "
            contains: --strict
            stale: {command: notes old-hook}
          - backup: project/.alpha/settings.json.bak
            of: project/.alpha/settings.json
