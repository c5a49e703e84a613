%{api}
To create one of the %{dependents} for the one whose %{id} is <ID>: %{dependent_request}
