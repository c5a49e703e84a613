version: 1
scopes:
  user:
    effects:
      - {file: home/.openclaw/skills/graphify/SKILL.md, payload: graphify/skill-claw.md}
      - {backup: home/.openclaw/skills/graphify/SKILL.md.bak, of: home/.openclaw/skills/graphify/SKILL.md, kept: true}
      - {file: home/.openclaw/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.openclaw/skills/graphify/references, payload: graphify/skills/claw/references}
  project:
    effects:
      - {file: project/.openclaw/skills/graphify/SKILL.md, payload: graphify/skill-claw.md}
      - {backup: project/.openclaw/skills/graphify/SKILL.md.bak, of: project/.openclaw/skills/graphify/SKILL.md, kept: true}
      - {file: project/.openclaw/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.openclaw/skills/graphify/references, payload: graphify/skills/claw/references}
      - {section: project/AGENTS.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/agents-md.md}
