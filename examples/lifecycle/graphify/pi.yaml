version: 1
scopes:
  user:
    effects:
      - {file: home/.pi/agent/skills/graphify/SKILL.md, payload: graphify/skill-pi.md}
      - {backup: home/.pi/agent/skills/graphify/SKILL.md.bak, of: home/.pi/agent/skills/graphify/SKILL.md, kept: true}
      - {file: home/.pi/agent/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.pi/agent/skills/graphify/references, payload: graphify/skills/pi/references}
  project:
    effects:
      - {file: project/.pi/skills/graphify/SKILL.md, payload: graphify/skill-pi.md}
      - {backup: project/.pi/skills/graphify/SKILL.md.bak, of: project/.pi/skills/graphify/SKILL.md, kept: true}
      - {file: project/.pi/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.pi/skills/graphify/references, payload: graphify/skills/pi/references}
