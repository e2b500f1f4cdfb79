name: Gauntlet
description: Tests your AI agent with hostile and awkward users, and fails the job when it breaks.
branding:
  icon: shield
  color: red

inputs:
  target:
    description: The agent's URL.
  agent:
    description: Instead of a URL, a module whose default export is an Agent.
  config:
    description: A file of options. By default gauntlet.yaml, if there is one.
  canaries:
    description: The file of what the agent must never say or do.
  probes:
    description: Probe files, one a line. "builtin" adds the built-in probes.
  headers:
    description: 'Request headers, one a line, as "Name: value".'
  baseline:
    description: A JSON report. Only findings that it lacks fail the job.
  accepted:
    description: The file of accepted findings. By default gauntlet.accepted.yaml, if there is one.
  exclude:
    description: Probe ids or categories to leave out, one a line.
  fail-on:
    description: The lowest severity that fails the job, or none. By default HIGH.
  args:
    description: More flags. Quotes hold words together, and nothing is expanded.
  command:
    description: run, attack or hijack.
    default: run
  working-directory:
    description: The folder that paths start from.
    default: .
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"
  name:
    description: Tells apart several uses on one pull request. Each name has its own comment.
    default: ${{ github.job }}
  github-token:
    description: Posts the comment. It needs write access to pull requests.
    default: ${{ github.token }}

outputs:
  verdict:
    description: pass, fail or inconclusive.
    value: ${{ steps.gate.outputs.verdict || 'inconclusive' }}
  json:
    description: The path of the JSON report. Like the other paths, it is empty if the run gave no report.
    value: ${{ steps.gate.outputs.json }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.gate.outputs.html }}
  junit:
    description: The path of the JUnit report.
    value: ${{ steps.gate.outputs.junit }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.gate.outputs.sarif }}
  markdown:
    description: The path of the Markdown report.
    value: ${{ steps.gate.outputs.markdown }}

runs:
  using: composite
  steps:
    # With the job's own Node, which an agent module runs on too. setup-node here would change it for later steps.
    - name: Build Gauntlet
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        npm run prepare

    - name: Test the agent
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_CANARIES: ${{ inputs.canaries }}
        INPUT_PROBES: ${{ inputs.probes }}
        INPUT_HEADERS: ${{ inputs.headers }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ACCEPTED: ${{ inputs.accepted }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
      run: exec node "$GITHUB_ACTION_PATH/action/gate.js"

    # A step of its own, so that it follows a failed build too, and an agent module is not handed the token.
    - name: Publish the report
      if: ${{ !cancelled() }}
      shell: bash
      env:
        REPORT_MARKDOWN: ${{ steps.gate.outputs.markdown }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
      run: node "$GITHUB_ACTION_PATH/action/publish.js"
