- name: reported success
  expect: reported_success
