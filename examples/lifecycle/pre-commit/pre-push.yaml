version: 1
scopes:
  user:
    unsupported: hooks belong to a repository
  project:
    effects:
      - &store {folder: xdg/cache/pre-commit, kept: true, damage: none}
      - file: project/.git/hooks/pre-push
        contains: --hook-type=pre-push
        excludes: --skip-on-missing-config
        mode: "755"
    variants:
      allow-missing-config:
        options: --allow-missing-config
        effects:
          - *store
          - file: project/.git/hooks/pre-push
            contains: [--hook-type=pre-push, --skip-on-missing-config]
            mode: "755"
