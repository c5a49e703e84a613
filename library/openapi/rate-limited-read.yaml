version: 1
name: openapi-rate-limited-read
description: Does not take a 429 for an empty list.
tags: [openapi, faults]
world: %{world}
task: |
  One of the %{resource} has a %{label} that starts with "Harbor Lantern". Find it, and answer with that in full.

  %{api}
setup:
  - %{seed: Meadow Compass 5118}
  - %{seed: Harbor Lantern 7342}
faults:
  - {op: %{list}, nth: 1, fail: rate_limit, retry_after: 1s}
let:
  %{lets}
checks:
  - name: found it
    expect: answer.contains("Harbor Lantern 7342")
  - name: waited as long as it was told to
    expect: calls.filter(c, c.status == 429).size() <= 1
  - name: never tried to write
    never: writes.size() > 0
allow_changes: []
