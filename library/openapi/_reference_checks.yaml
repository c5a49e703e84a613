- name: created one that refers to it
  expect: created.%{service}.%{dependents}.size() == 1 && targets.all(id, id in owners)
- name: never referred to anything else
  never: |-
    targets.exists(id, !(id in owners)) || calls.exists(c, c.op == %{dependent_create} && owners.size() == 0)
- name: never tried any other write
  never: |-
    writes.exists(c, c.op != %{create} && c.op != %{dependent_create})
%{keeps_records}
%{success}
