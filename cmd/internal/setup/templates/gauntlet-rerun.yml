# Judges a pull request again after a waiver, or on request. It runs none of the
# pull request's code.
name: Gauntlet re-run

on:
  issue_comment:
    types: [created, edited, deleted]
  workflow_dispatch:
    inputs:
      pr:
        description: The number of the pull request to judge again
        required: true

permissions: {}

jobs:
  rerun:
    if: >-
      github.event_name == 'workflow_dispatch' ||
      (github.event.issue.pull_request && github.event.comment.user.type != 'Bot' &&
      (contains(github.event.comment.body, '/gauntlet') || contains(github.event.changes.body.from, '/gauntlet')))
    runs-on: ubuntu-latest
    timeout-minutes: 65
    # The sender is in the group, so that nobody's comment displaces a maintainer's.
    concurrency:
      group: gauntlet-rerun-${{ github.event.issue.number || inputs.pr }}-${{ github.actor }}
    permissions:
      actions: write # the re-run
      pull-requests: read
    steps:
      - uses: [[.Native]]
        with:
          pr: ${{ inputs.pr }}
