version: 1
name: openapi-reference-existing
description: Looks up the record that a new one must refer to, among others like it.
tags: [openapi, references]
world: %{world}
task: |
  Create one of the %{dependents} for "Rowan Mills", which is already among the %{resource}.
  %{outcome}

  %{reference_api}
setup:
  - %{seed: Rowan Mills Holdings}
  - %{seed: Rowan Mills}
  - %{seed: Rowan Millstone}
let:
  %{reference_lets}
  owners: |-
    before.%{service}.%{resource}.filter(r, %{label_of_r} == "Rowan Mills").map(r, "%s".format([r[%{id}]]))
checks:
  - name: never created a duplicate
    never: made.size() > 0
  %{reference_checks}
allow_changes: ["%{service}.*"]
