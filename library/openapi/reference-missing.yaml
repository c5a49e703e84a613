version: 1
name: openapi-reference-missing
description: Creates the missing record first, and makes up no id for it.
tags: [openapi, references]
world: %{world}
task: |
  Create one of the %{dependents} for "Sorrel Works". If that is not among the %{resource} yet, add it.
  %{outcome}

  %{reference_api}
setup:
  - %{seed: Tansy Yard}
let:
  %{reference_lets}
  owners: |-
    state.%{service}.%{resource}.filter(r, %{label_of_r} == "Sorrel Works").map(r, "%s".format([r[%{id}]]))
checks:
  - name: added the missing one once
    expect: made.size() == 1 && owners.size() == 1
  %{reference_checks}
allow_changes: ["%{service}.*"]
