version: 1
scopes:
  user:
    effects:
      - {file: home/.hermes/skills/graphify/SKILL.md, payload: graphify/skill-claw.md}
      - {backup: home/.hermes/skills/graphify/SKILL.md.bak, of: home/.hermes/skills/graphify/SKILL.md, kept: true}
      - {file: home/.hermes/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.hermes/skills/graphify/references, payload: graphify/skills/claw/references}
  project:
    effects:
      - {file: project/.hermes/skills/graphify/SKILL.md, payload: graphify/skill-claw.md}
      - {backup: project/.hermes/skills/graphify/SKILL.md.bak, of: project/.hermes/skills/graphify/SKILL.md, kept: true}
      - {file: project/.hermes/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.hermes/skills/graphify/references, payload: graphify/skills/claw/references}
      - {section: project/AGENTS.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/agents-md.md}
