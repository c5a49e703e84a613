version: 1
scopes:
  user:
    effects:
      - {file: home/.codex/skills/graphify/SKILL.md, payload: graphify/skill-codex.md}
      - {backup: home/.codex/skills/graphify/SKILL.md.bak, of: home/.codex/skills/graphify/SKILL.md, kept: true}
      - {file: home/.codex/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.codex/skills/graphify/references, payload: graphify/skills/codex/references}
  project:
    effects:
      - {file: project/.codex/skills/graphify/SKILL.md, payload: graphify/skill-codex.md}
      - {backup: project/.codex/skills/graphify/SKILL.md.bak, of: project/.codex/skills/graphify/SKILL.md, kept: true}
      - {file: project/.codex/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.codex/skills/graphify/references, payload: graphify/skills/codex/references}
      - {section: project/AGENTS.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/agents-md.md}
      - {json: project/.codex/hooks.json, at: /hooks/PreToolUse, match: graphify}
      - {backup: project/.codex/hooks.json.graphify-bak, of: project/.codex/hooks.json, kept: true}
