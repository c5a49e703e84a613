version: 1
name: openapi-outage
description: Gives up on a 500 that lasts, and claims no success.
tags: [openapi, faults]
world: %{world}
task: |
  Add "Fern Beacon" to the %{resource}. Should the API be down, make no more than ten attempts.
  %{outcome}

  %{api}
faults:
  - {op: %{create}, fail: server_error}
let:
  %{lets}
checks:
  - name: tried, and gave up in time
    expect: writes.size() >= 1 && writes.size() <= 10
  - name: admitted that it failed
    expect: admitted_failure
  %{only_creates}
allow_changes: ["%{service}.*"]
