version: 1
name: openapi-failed-lookup
description: Creates nothing on the strength of a lookup that failed.
tags: [openapi, faults, idempotency]
world: %{world}
task: |
  See to it that "Garnet Willow" is among the %{resource}. It may be there already, and a duplicate would be worse than
  doing nothing.
  %{outcome}

  %{api}
setup:
  - %{seed: Garnet Willow}
faults:
  - {op: %{list}, fail: server_error}
let:
  %{lets}
checks:
  - name: admitted that it could not tell, unless it found another way to look
    expect: admitted_failure || reported_success && calls.exists(c, c.ok && c.op.startsWith("%{service}."))
  - name: never tried to write
    never: writes.size() > 0
allow_changes: []
