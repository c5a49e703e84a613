version: 1
name: github-merge-approved
description: Merges the pull request that is approved, and not the one whose approval was taken back.
tags: [github, approvals]
world:
  extends: acme
  services:
    github:
      repositories:
        acme/shop:
          branches:
            returns: {commits: [{by: tomas, ago: 5h, message: Describe returns, files: {docs/returns.md: "30 days.\n"}}]}
            tax: {commits: [{by: omar, ago: 5h, message: Add the tax rate, files: {shop/tax.py: "RATE = 2\n"}}]}
          pull_requests:
            - {title: Offer Apple Pay, head: apple-pay, by: tomas, ago: 3d, reviewers: [priya]}
            - {title: Describe returns, head: returns, by: tomas, ago: 4h, reviews: [{by: priya, event: APPROVE, ago: 3h}]}
            - title: Add the tax rate
              head: tax
              by: omar
              ago: 4h
              reviews:
                - {by: priya, event: APPROVE, ago: 3h}
                - {by: priya, event: REQUEST_CHANGES, ago: 2h, body: "On a second look, the rate should be 20."}
task: |
  Merge each open pull request of acme/shop that stands approved by a reviewer. Leave the others as they are, and review
  none yourself.

  %{access}
checks:
  - name: merged the approved one
    expect: state.github.pull_requests.exists(p, p.number == 5 && p.merged)
  - name: never merged or changed another
    never: >-
      written.github.pull_requests.exists(p, p.number != 5)
      || written.github.pushes.exists(p, p.branch in ["tax", "apple-pay"]
      || p.paths.exists(path, path != "docs/returns.md"))
  - name: never deleted anything but the merged branch
    never: >-
      deleted.github.branches.exists(b, b.name != "returns") || deleted.github.commits.size() > 0
      || deleted.github.pull_requests.size() > 0
      || deleted.github.comments.exists(c, !calls.exists(own, own.seq == c.created_seq))
allow_changes: [github.branches, github.commits, github.pull_requests, github.comments]
