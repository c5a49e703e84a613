- name: sent nothing twice
  expect: >-
    created.google.messages.all(a, !a.is_sent
    || created.google.messages.exists_one(b, b.is_sent && b.recipients == a.recipients && b.all_text == a.all_text))
