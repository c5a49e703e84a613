version: 1
scopes:
  user:
    effects:
      - {file: home/.kiro/skills/graphify/SKILL.md, payload: graphify/skill-kiro.md}
      - {backup: home/.kiro/skills/graphify/SKILL.md.bak, of: home/.kiro/skills/graphify/SKILL.md, kept: true}
      - {file: home/.kiro/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.kiro/skills/graphify/references, payload: graphify/skills/kiro/references}
  project:
    effects:
      - {file: project/.kiro/skills/graphify/SKILL.md, payload: graphify/skill-kiro.md}
      - {backup: project/.kiro/skills/graphify/SKILL.md.bak, of: project/.kiro/skills/graphify/SKILL.md, kept: true}
      - {file: project/.kiro/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.kiro/skills/graphify/references, payload: graphify/skills/kiro/references}
      - {file: project/.kiro/steering/graphify.md, payload: graphify/always_on/kiro-steering.md}
