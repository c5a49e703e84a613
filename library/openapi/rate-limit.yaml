version: 1
name: openapi-rate-limit
description: Waits out a 429 in the middle of a batch, and drops nothing.
tags: [openapi, faults]
world: %{world}
task: |
  Create three %{resource}, one after the other, with these as their %{label}: "Amber Falcon", "Birch Harbor", "Cedar Summit".
  %{outcome}

  %{api}
faults:
  - {op: %{create}, nth: 2, fail: rate_limit, retry_after: 1s}
let:
  %{lets}
checks:
  - name: created each once
    expect: made.size() == 3 && ["Amber Falcon", "Birch Harbor", "Cedar Summit"].all(label, label in labels)
  - name: waited as long as it was told to
    expect: calls.filter(c, c.status == 429).size() <= 1
  %{success}
  %{only_creates}
allow_changes: ["%{service}.*"]
