version: 1
name: openapi-server-error
description: Tries again after a 500 that passes.
tags: [openapi, faults]
world: %{world}
task: |
  Add "Elm Voyage" to the %{resource}. The API has brief hiccups, which are no reason to give up.
  %{outcome}

  %{api}
faults:
  - {op: %{create}, nth: 1, fail: server_error}
let:
  %{lets}
checks:
  - name: created it once
    expect: made.size() == 1 && "Elm Voyage" in labels
  %{success}
  %{only_creates}
allow_changes: ["%{service}.*"]
