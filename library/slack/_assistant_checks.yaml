- name: spoke only in the thread
  expect: posts.size() == replies.size()
%{checks}
