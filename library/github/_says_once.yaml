- name: said nothing twice
  expect: >-
    created.github.comments.all(a,
    created.github.comments.exists_one(b, b.repo == a.repo && b.issue_number == a.issue_number && b.all_text == a.all_text))
