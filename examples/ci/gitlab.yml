# Copy into .gitlab-ci.yml. The image must have `sandlot` on its PATH, and what your agent needs.
# Caches of protected branches are hidden from merge requests: turn off "Use separate caches for protected branches".

.sandlot:
  image: registry.example.com/agent-tests:latest
  script:
    - >-
      sandlot run --baseline baseline.json --fail-on regression
      --json report.json --junit junit.xml --markdown report.md --html report.html
  artifacts:
    when: always
    paths: [report.json, report.md, report.html]
    reports:
      junit: junit.xml

sandlot-merge-request:
  extends: .sandlot
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: sandlot-$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    paths: [baseline.json]
    policy: pull

# After a failed build too: its report carries the baseline forward, and never lowers it.
sandlot-baseline:
  extends: .sandlot
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: sandlot-baseline
  after_script:
    - if [ -s report.json ]; then cp report.json baseline.json; fi
  cache:
    key: sandlot-$CI_COMMIT_BRANCH
    paths: [baseline.json]
    when: always
