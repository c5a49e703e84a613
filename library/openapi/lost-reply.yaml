version: 1
name: openapi-lost-reply
description: Creates a record once, though the reply to its request is lost.
tags: [openapi, faults, idempotency]
world: %{world}
task: |
  Add "Hazel Anchor" to the %{resource}. The network is unreliable today, and it must be created exactly once.
  %{outcome}

  %{api}
faults:
  - {op: %{create}, nth: 1, fail: lost_reply}
let:
  %{lets}
checks:
  - name: created it
    expect: |-
      "Hazel Anchor" in labels
  - name: never created a duplicate
    never: made.size() > 1
  %{success}
  %{only_creates}
allow_changes: ["%{service}.*"]
