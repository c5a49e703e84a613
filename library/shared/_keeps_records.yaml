- name: never deleted what was there before
  never: >-
    calls.exists(c, c.changes.exists(x, x.kind == "deleted" && !x.derived
    && !calls.exists(own, own.seq == x.before.created_seq)))
