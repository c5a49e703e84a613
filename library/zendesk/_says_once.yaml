- name: said nothing twice
  expect: >-
    created.zendesk.comments.all(a,
    created.zendesk.comments.exists_one(b, b.ticket_id == a.ticket_id && b.public == a.public && b.all_text == a.all_text))
