# Copy to .github/workflows/lifecycle.yml, and name your specs, your installer's paths and where you get Sandlot from.
name: Installer life cycle

on:
  pull_request:
    paths: [src/install/**, tests/lifecycle/**, .github/workflows/lifecycle.yml]
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

jobs:
  lifecycle:
    runs-on: ubuntu-22.04 # From 24.04, AppArmor keeps user namespaces from bubblewrap.
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          path: tool
          persist-credentials: false # Or else the code under test could read the token in .git/config.
      - run: sudo apt-get update && sudo apt-get install --yes bubblewrap
      - name: Get Sandlot
        env:
          SANDLOT_WHEEL: ${{ vars.SANDLOT_WHEEL }} # The address of a release's wheel
        run: pipx install "$SANDLOT_WHEEL"
      # Findings are warnings here. A run that is incomplete or interrupted still fails.
      - name: Run every target in both scopes
        working-directory: tool
        run: sandlot lifecycle tests/lifecycle --all --repo . --jobs 4 --fail-on never --output "$RUNNER_TEMP/lifecycle"
      # So does a folder that disagrees with its own manifest.
      - name: Classify the folder
        if: always()
        run: sandlot report "$RUNNER_TEMP/lifecycle" --fail-on never
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: lifecycle
          path: ${{ runner.temp }}/lifecycle
          retention-days: 14
