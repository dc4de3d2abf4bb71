# Posts the ledger for pull requests from forks, whose own token cannot. It runs
# none of their code. Save as .github/workflows/gauntlet-relay.yml.
name: Gauntlet relay

on:
  workflow_run:
    workflows: [Gauntlet]
    types: [completed]

permissions: {}

jobs:
  relay:
    if: >-
      github.event.workflow_run.head_repository.full_name != github.repository &&
      contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency:
      group: gauntlet-relay-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
    permissions:
      actions: read # the other run's artifact
      pull-requests: write # the ledger comment
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: gauntlet
          path: ${{ runner.temp }}/gauntlet-report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: OWNER/gauntlet/.github/actions/native@v1
        with:
          report-path: ${{ runner.temp }}/gauntlet-report/report.json
