# Require the check "gauntlet" in the branch's ruleset.
name: Gauntlet

# No path filters: a required check that is filtered out stays pending for ever.
on:
  pull_request:
    # "edited" judges again when the base branch or the title changes.
    types: [opened, synchronize, reopened, edited]
  merge_group:
  workflow_dispatch:

permissions: {}

concurrency:
  group: gauntlet-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  gauntlet:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      checks: write # the check run and its annotations
      pull-requests: write # the ledger comment
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
[[.Steps]]      - uses: [[.Action]]
[[- with .Dir]]
        with:
          working-directory: [[printf "%q" .]]
[[- end]]
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: gauntlet
          path: |
            [[.Out]]/report.json
            [[.Out]]/report.html
            [[.Out]]/report.sarif
            [[.Out]]/junit.xml
          include-hidden-files: true
          overwrite: true
