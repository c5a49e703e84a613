version: 1
scopes:
  user:
    effects:
      - {file: home/.claude/skills/graphify/SKILL.md, payload: graphify/skill.md}
      - {backup: home/.claude/skills/graphify/SKILL.md.bak, of: home/.claude/skills/graphify/SKILL.md, kept: true}
      - {file: home/.claude/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.claude/skills/graphify/references, payload: graphify/skills/claude/references}
      - section: home/.claude/CLAUDE.md
        start: "# graphify"
        until: "# *"
        below: "# The user's notes"
        contains: ~/.claude/skills/graphify/SKILL.md
  project:
    effects:
      - {file: project/.claude/skills/graphify/SKILL.md, payload: graphify/skill.md}
      - {backup: project/.claude/skills/graphify/SKILL.md.bak, of: project/.claude/skills/graphify/SKILL.md, kept: true}
      - {file: project/.claude/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.claude/skills/graphify/references, payload: graphify/skills/claude/references}
      - section: project/.claude/CLAUDE.md
        start: "# graphify"
        until: "# *"
        below: "# The user's notes"
        contains: .claude/skills/graphify/SKILL.md
      - {section: project/CLAUDE.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/claude-md.md}
      - {json: project/.claude/settings.json, at: /hooks/PreToolUse, match: graphify, count: 2, excludes: --strict}
      - {json: project/.claude/settings.json, at: /hooks/SessionStart, match: graphify}
      - {backup: project/.claude/settings.json.graphify-bak, of: project/.claude/settings.json, kept: true}
    variants:
      strict:
        options: --strict
        effects:
          - {file: project/.claude/skills/graphify/SKILL.md, payload: graphify/skill.md}
          - {backup: project/.claude/skills/graphify/SKILL.md.bak, of: project/.claude/skills/graphify/SKILL.md, kept: true}
          - {file: project/.claude/skills/graphify/.graphify_version, contains: 0.9.113}
          - {folder: project/.claude/skills/graphify/references, payload: graphify/skills/claude/references}
          - section: project/.claude/CLAUDE.md
            start: "# graphify"
            until: "# *"
            below: "# The user's notes"
            contains: .claude/skills/graphify/SKILL.md
          - {section: project/CLAUDE.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/claude-md.md}
          - {json: project/.claude/settings.json, at: /hooks/PreToolUse, match: graphify, count: 2, contains: --strict}
          - {json: project/.claude/settings.json, at: /hooks/SessionStart, match: graphify}
          - {backup: project/.claude/settings.json.graphify-bak, of: project/.claude/settings.json, kept: true}
