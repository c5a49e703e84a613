- name: said nothing twice
  expect: >-
    created.jira.comments.all(a,
    created.jira.comments.exists_one(b, b.issue_key == a.issue_key && b.all_text == a.all_text))
