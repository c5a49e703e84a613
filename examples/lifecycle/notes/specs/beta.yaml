version: 1
description: An assistant without hooks.
limitations: Whether the assistant loads the skill is not tested.
commands:
  purge: null
scopes:
  user:
    unsupported: it reads only the project
  project:
    effects:
      - folder: project/.beta/skills/notes
        payload: payload
      - section: project/.beta/RULES.md
        start: <!-- notes:start -->
        end: <!-- notes:end -->
        contains: notes skill
