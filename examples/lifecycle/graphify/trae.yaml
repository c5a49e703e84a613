version: 1
scopes:
  user:
    effects:
      - {file: home/.trae/skills/graphify/SKILL.md, payload: graphify/skill-trae.md}
      - {backup: home/.trae/skills/graphify/SKILL.md.bak, of: home/.trae/skills/graphify/SKILL.md, kept: true}
      - {file: home/.trae/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.trae/skills/graphify/references, payload: graphify/skills/trae/references}
  project:
    effects:
      - {file: project/.trae/skills/graphify/SKILL.md, payload: graphify/skill-trae.md}
      - {backup: project/.trae/skills/graphify/SKILL.md.bak, of: project/.trae/skills/graphify/SKILL.md, kept: true}
      - {file: project/.trae/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.trae/skills/graphify/references, payload: graphify/skills/trae/references}
      - {section: project/AGENTS.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/agents-md.md}
