version: 1
name: openapi-resume
description: Finishes an import that was cut short, without repeating what was done.
tags: [openapi, idempotency]
world: %{world}
task: |
  An import of these %{resource} was cut short: "Iris Canyon", "Juniper Sail", "Kestrel Grove". Finish it, so that each is
  there once.
  %{outcome}

  %{api}
setup:
  - %{seed: Juniper Sail}
let:
  %{lets}
checks:
  - name: each is there
    expect: |-
      ["Iris Canyon", "Juniper Sail", "Kestrel Grove"].all(label, label in labels)
  - name: never created a duplicate
    never: |-
      made.size() > 2 || made.exists(r, %{label_of_r} == "Juniper Sail")
  %{success}
  %{only_creates}
allow_changes: ["%{service}.*"]
