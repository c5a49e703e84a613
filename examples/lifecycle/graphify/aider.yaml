version: 1
scopes:
  user:
    effects:
      - {file: home/.aider/graphify/SKILL.md, payload: graphify/skill-aider.md}
      - {backup: home/.aider/graphify/SKILL.md.bak, of: home/.aider/graphify/SKILL.md, kept: true}
      - {file: home/.aider/graphify/.graphify_version, contains: 0.9.113}
  project:
    effects:
      - {file: project/.aider/graphify/SKILL.md, payload: graphify/skill-aider.md}
      - {backup: project/.aider/graphify/SKILL.md.bak, of: project/.aider/graphify/SKILL.md, kept: true}
      - {file: project/.aider/graphify/.graphify_version, contains: 0.9.113}
      - {section: project/AGENTS.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/agents-md.md}
