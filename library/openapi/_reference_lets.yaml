%{lets}
targets: |-
  written.%{service}.%{dependents}.map(r, "%s".format([r[%{dependent_field}]]))
