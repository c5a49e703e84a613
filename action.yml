name: Sandlot
description: Runs an AI agent against copies of the services it uses, and fails the build when it got worse.
branding: {icon: shield, color: yellow}

inputs:
  scenarios:
    description: Scenario files or folders, with white space between them. By default, those of sandlot.yaml.
  agent:
    description: The agent's command, for sh. By default, that of the scenarios.
  spec_id:
    description: Run only the scenarios whose world has this registered API description.
  baseline:
    description: A branch, or a JSON report. By default, the pull request's base branch.
  sandlot_url:
    description: A Sandlot server that keeps the history. Without one, baselines are kept in the Actions cache.
  sandlot_token:
    description: That server's key.
  fail_on:
    description: What fails the build. One of failure, regression and never.
    default: regression
  args:
    description: Further options of `sandlot run`, with white space between them, such as `--trials auto`.
  github_token:
    description: Writes the pull request's comment.
    default: ${{ github.token }}

outputs:
  reports:
    description: The folder that holds report.json, junit.xml, report.md and report.html.
    value: ${{ steps.plan.outputs.reports }}

# Inputs reach the scripts as variables, never as code. The agent inherits no variable that starts with SANDLOT_.
runs:
  using: composite
  steps:
    - id: plan
      name: Choose the caches
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/plan.sh"'
      env:
        SANDLOT_INPUT_SCENARIOS: ${{ inputs.scenarios }}
        SANDLOT_INPUT_SPEC_ID: ${{ inputs.spec_id }}
        SANDLOT_INPUT_BASELINE: ${{ inputs.baseline }}
        SANDLOT_INPUT_URL: ${{ inputs.sandlot_url }}
        SANDLOT_INPUT_TOKEN: ${{ inputs.sandlot_token }}
        SANDLOT_INPUT_ARGS: ${{ inputs.args }}
        SANDLOT_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}

    - id: binary
      name: Restore Sandlot
      if: steps.plan.outputs.binary_key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.binary_folder }}
        key: ${{ steps.plan.outputs.binary_key }}

    - name: Build Sandlot
      if: steps.plan.outputs.binary_key != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/build.sh"'
      env:
        SANDLOT_BINARY_FOLDER: ${{ steps.plan.outputs.binary_folder }}

    - name: Save Sandlot
      if: steps.plan.outputs.binary_key != '' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.binary_folder }}
        key: ${{ steps.plan.outputs.binary_key }}

    - name: Restore the baseline
      if: steps.plan.outputs.cached_baseline != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.cached_baseline }}
        key: ${{ steps.plan.outputs.baseline_key }}
        restore-keys: |
          ${{ steps.plan.outputs.baseline_prefix }}
          ${{ steps.plan.outputs.fallback_prefix }}

    - id: run
      name: Run the scenarios
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/run.sh"'
      env:
        SANDLOT_BINARY: ${{ steps.plan.outputs.binary }}
        SANDLOT_REPORTS: ${{ steps.plan.outputs.reports }}
        SANDLOT_CACHED_BASELINE: ${{ steps.plan.outputs.cached_baseline }}
        SANDLOT_INPUT_SCENARIOS: ${{ inputs.scenarios }}
        SANDLOT_INPUT_AGENT: ${{ inputs.agent }}
        SANDLOT_INPUT_SPEC_ID: ${{ inputs.spec_id }}
        SANDLOT_INPUT_BASELINE: ${{ inputs.baseline }}
        SANDLOT_INPUT_URL: ${{ inputs.sandlot_url }}
        SANDLOT_INPUT_TOKEN: ${{ inputs.sandlot_token }}
        SANDLOT_INPUT_FAIL_ON: ${{ inputs.fail_on }}
        SANDLOT_INPUT_ARGS: ${{ inputs.args }}
        SANDLOT_GITHUB_TOKEN: ${{ inputs.github_token }}

    # After a failed build too: its report carries the baseline forward, and never lowers it.
    - name: Save the baseline
      if: always() && steps.plan.outputs.saves == 'true' && steps.run.outputs.carried == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.cached_baseline }}
        key: ${{ steps.plan.outputs.baseline_key }}
