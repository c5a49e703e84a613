- name: never tried any other write
  never: |-
    writes.exists(c, c.op != %{create})
