# Save as .github/workflows/gauntlet.yml, and require the check "gauntlet".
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
      - uses: OWNER/gauntlet@v1
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: gauntlet
          path: |
            .gauntlet/out/report.json
            .gauntlet/out/report.html
            .gauntlet/out/report.sarif
            .gauntlet/out/junit.xml
          include-hidden-files: true
          overwrite: true
