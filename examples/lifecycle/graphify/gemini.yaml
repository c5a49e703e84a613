version: 1
scopes:
  user:
    effects:
      - {file: home/.gemini/skills/graphify/SKILL.md, payload: graphify/skill.md}
      - {backup: home/.gemini/skills/graphify/SKILL.md.bak, of: home/.gemini/skills/graphify/SKILL.md, kept: true}
      - {file: home/.gemini/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: home/.gemini/skills/graphify/references, payload: graphify/skills/claude/references}
    known_issue:
      - phases: [install]
        cause: mixed_scopes
        path: cwd/GEMINI.md
        reason: &project a user-wide install writes into the current folder too
      - phases: [install, uninstall, universal_uninstall]
        cause: mixed_scopes
        path: cwd/.gemini/settings.json*
        reason: *project
      - phases: [uninstall]
        cause: leftover_file
        path: cwd/.gemini/settings.json*
        reason: &left uninstalling empties that file, and leaves it with a backup
      - phases: [universal_uninstall]
        cause: incomplete_universal_uninstall
        path: cwd/.gemini/settings.json*
        reason: *left
  project:
    effects:
      - {file: project/.gemini/skills/graphify/SKILL.md, payload: graphify/skill.md}
      - {backup: project/.gemini/skills/graphify/SKILL.md.bak, of: project/.gemini/skills/graphify/SKILL.md, kept: true}
      - {file: project/.gemini/skills/graphify/.graphify_version, contains: 0.9.113}
      - {folder: project/.gemini/skills/graphify/references, payload: graphify/skills/claude/references}
      - {section: project/GEMINI.md, start: "## graphify", until: ["# *", "## *"], payload: graphify/always_on/gemini-md.md}
      - {json: project/.gemini/settings.json, at: /hooks/BeforeTool, match: graphify}
      - {backup: project/.gemini/settings.json.graphify-bak, of: project/.gemini/settings.json, kept: true}
