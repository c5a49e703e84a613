self-hosted-runner:
  # GitHub's own, but newer than this actionlint.
  labels: [macos-15-intel]
