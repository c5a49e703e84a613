The API is at $%{variable}_URL, to which you append a path, and your token is in $%{variable}_TOKEN.
To list %{resource}: %{list_request}
To create one whose %{label} is <VALUE>: %{create_request}
