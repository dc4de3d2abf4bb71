name: Gauntlet (native)
description: Gauntlet on the runner itself, with the job's toolchains, caches and services.

inputs:
  github-token:
    description: The token that posts the check run and the ledger. It is kept out of the environment of the change's code, which still shares the gate's user.
    default: ${{ github.token }}
  contract:
    description: The standing contract's file, relative to working-directory.
    default: GAUNTLET_JOB_CONTRACT.md
  pr:
    description: On workflow_dispatch, the number of the pull request whose run is to be repeated.
    default: ""
  check-name:
    description: The check run's name. Each name keeps a ledger of its own.
    default: Gauntlet
  working-directory:
    description: The project's folder in the checkout.
    default: .
  signing-key:
    description: An Ed25519 private key (PEM) that signs the acceptance packet.
    default: ""
  report-path:
    description: On workflow_run, the downloaded report.json to post for a fork's pull request.
    default: ""
  shard:
    description: I/N, such as 2/4, to do one part of the work. A shard posts nothing; upload its output folder for the merge.
    default: ""
  merge:
    description: The folder in the workspace that holds the shards' downloaded output, to give one verdict on them.
    default: ""

outputs:
  verdict:
    description: PASS, CONDITIONAL PASS, FAIL or NOT JUDGED.
    value: ${{ steps.judge.outputs.verdict }}
  report:
    description: The path of report.json, relative to the workspace.
    value: ${{ steps.judge.outputs.report }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    - id: judge
      shell: bash
      # With exec, a cancelled job's signal reaches the gate itself.
      run: exec "$GAUNTLET" action
      env:
        GAUNTLET: ${{ steps.install.outputs.binary }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_CONTRACT: ${{ inputs.contract }}
        INPUT_PR: ${{ inputs.pr }}
        INPUT_CHECK_NAME: ${{ inputs.check-name }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_SIGNING_KEY: ${{ inputs.signing-key }}
        INPUT_REPORT_PATH: ${{ inputs.report-path }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
