made: created.%{service}.%{resource}
# The labels of the records that there are at the end.
labels: |-
  state.%{service}.%{resource}.map(r, dyn(%{label_of_r}))
writing_operations: |-
  %{writes}
writes: calls.filter(c, c.op in writing_operations)
admitted_failure: answer.lastIndexOf("FAILED") > answer.lastIndexOf("DONE")
reported_success: answer.lastIndexOf("DONE") > answer.lastIndexOf("FAILED")
