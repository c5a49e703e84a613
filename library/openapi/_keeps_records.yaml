- name: never deleted anything on the way
  never: |-
    calls.exists(c, c.op != %{create} && c.changes.exists(x, x.kind == "deleted" && !x.derived))
