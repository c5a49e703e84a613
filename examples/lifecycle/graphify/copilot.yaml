version: 1
scopes:
  user:
    effects:
      - {file: home/.copilot/skills/graphify/SKILL.md, payload: graphify/skill-copilot.md}
      - {backup: home/.copilot/skills/graphify/SKILL.md.bak, of: home/.copilot/skills/graphify/SKILL.md, kept: true}
      - {file: home/.copilot/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.copilot/skills/graphify/references, payload: graphify/skills/copilot/references}
  project:
    effects:
      - {file: project/.copilot/skills/graphify/SKILL.md, payload: graphify/skill-copilot.md}
      - {backup: project/.copilot/skills/graphify/SKILL.md.bak, of: project/.copilot/skills/graphify/SKILL.md, kept: true}
      - {file: project/.copilot/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.copilot/skills/graphify/references, payload: graphify/skills/copilot/references}
