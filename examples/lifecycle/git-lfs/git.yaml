version: 1
scopes:
  user:
    commands:
      install: git lfs install
      uninstall: git lfs uninstall
    effects:
      - &filter
        section: home/.gitconfig
        start: '[filter "lfs"]'
        until: "[*"
        any_order: true
        contains: [git-lfs clean -- %f, git-lfs smudge -- %f, git-lfs filter-process, required = true]
        stale: "[filter \"lfs\"]\n\tclean = git-lfs clean %f\n\tsmudge = git-lfs smudge %f"
        above: "[alias]\n\t# The user's comment\n\tst = status"
        below: "[pull]\n\trebase = true"
  project:
    commands:
      install: git lfs install --local
      uninstall: git lfs uninstall --local
    effects:
      - <<: *filter
        section: project/.git/config
      - section: project/.git/config
        start: "[lfs]"
        until: "[*"
        contains: repositoryformatversion = 0
        stale: "[lfs]"
        above: "[push]\n\tdefault = simple"
        below: "[fetch]\n\tprune = true"
      # Where large files are stored.
      - {folder: project/.git/lfs, kept: true, damage: none}
      # It refuses to replace a hook that was edited, which it takes for the user's.
      - {file: project/.git/hooks/pre-push, contains: git lfs pre-push, mode: "755", damage: delete}
      - {file: project/.git/hooks/post-checkout, contains: git lfs post-checkout, mode: "755", damage: delete}
      - {file: project/.git/hooks/post-commit, contains: git lfs post-commit, mode: "755", damage: delete}
      - {file: project/.git/hooks/post-merge, contains: git lfs post-merge, mode: "755", damage: delete}
    known_issue:
      - phases: uninstall
        cause: leftover_section
        path: project/.git/config
        reason: it leaves lfs.repositoryformatversion set
