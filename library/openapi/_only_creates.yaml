- name: never tried any other write
  never: |-
    writes.exists(c, c.op != %{create})
%{keeps_records}
