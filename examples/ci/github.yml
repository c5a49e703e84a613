# Copy to .github/workflows/sandlot.yml, and name the repository that you get Sandlot from.
name: Agent tests

on:
  pull_request:
  push:
    branches: [main] # These builds make the baseline.

permissions:
  contents: read
  pull-requests: write

# One build of a branch at a time, so that two never race to write a comment, a ticket or a baseline.
concurrency:
  group: sandlot-${{ github.ref }}

jobs:
  sandlot:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false # Or else the agent could read the token in .git/config.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - uses: your-org/sandlot@main
        with:
          scenarios: scenarios
          agent: python agent.py
          fail_on: regression
        env: # All optional.
          JIRA_URL: ${{ vars.JIRA_URL }}
          JIRA_EMAIL: ${{ vars.JIRA_EMAIL }}
          JIRA_PROJECT_KEY: ${{ vars.JIRA_PROJECT_KEY }}
          JIRA_API_TOKEN: ${{ secrets.JIRA_API_TOKEN }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          SANDLOT_FIX_SUGGESTIONS: "true"
