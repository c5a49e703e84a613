version: 1
scopes:
  user:
    effects:
      - {file: home/.config/agents/skills/graphify/SKILL.md, payload: graphify/skill-amp.md}
      - {backup: home/.config/agents/skills/graphify/SKILL.md.bak, of: home/.config/agents/skills/graphify/SKILL.md, kept: true}
      - {file: home/.config/agents/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.config/agents/skills/graphify/references, payload: graphify/skills/amp/references}
  project:
    effects:
      - {file: project/.agents/skills/graphify/SKILL.md, payload: graphify/skill-amp.md}
      - {backup: project/.agents/skills/graphify/SKILL.md.bak, of: project/.agents/skills/graphify/SKILL.md, kept: true}
      - {file: project/.agents/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.agents/skills/graphify/references, payload: graphify/skills/amp/references}
      - {section: project/AGENTS.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/agents-md.md}
