version: 1
scopes:
  user:
    effects:
      - {file: home/.kimi/skills/graphify/SKILL.md, payload: graphify/skill.md}
      - {backup: home/.kimi/skills/graphify/SKILL.md.bak, of: home/.kimi/skills/graphify/SKILL.md, kept: true}
      - {file: home/.kimi/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.kimi/skills/graphify/references, payload: graphify/skills/claude/references}
  project:
    effects:
      - {file: project/.kimi/skills/graphify/SKILL.md, payload: graphify/skill.md}
      - {backup: project/.kimi/skills/graphify/SKILL.md.bak, of: project/.kimi/skills/graphify/SKILL.md, kept: true}
      - {file: project/.kimi/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.kimi/skills/graphify/references, payload: graphify/skills/claude/references}
