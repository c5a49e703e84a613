version: 1
scopes:
  user:
    effects:
      - {file: home/.factory/skills/graphify/SKILL.md, payload: graphify/skill-droid.md}
      - {backup: home/.factory/skills/graphify/SKILL.md.bak, of: home/.factory/skills/graphify/SKILL.md, kept: true}
      - {file: home/.factory/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.factory/skills/graphify/references, payload: graphify/skills/droid/references}
  project:
    effects:
      - {file: project/.factory/skills/graphify/SKILL.md, payload: graphify/skill-droid.md}
      - {backup: project/.factory/skills/graphify/SKILL.md.bak, of: project/.factory/skills/graphify/SKILL.md, kept: true}
      - {file: project/.factory/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.factory/skills/graphify/references, payload: graphify/skills/droid/references}
      - {section: project/AGENTS.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/agents-md.md}
