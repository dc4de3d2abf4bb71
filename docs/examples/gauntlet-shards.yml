# Save as .github/workflows/gauntlet.yml, and require the check "gauntlet". Do not require the shards.
name: Gauntlet

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:
  workflow_dispatch:

permissions: {}

concurrency:
  group: gauntlet-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      # One failure must not cancel the others, whose findings belong in the same round.
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    permissions:
      contents: read
      pull-requests: read # waivers, and what the ledger has frozen
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/gauntlet@v1
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: gauntlet-shard-${{ matrix.shard }}
          path: |
            .gauntlet/out/shard.json
            .gauntlet/out/evidence
          include-hidden-files: true
          overwrite: true

  gauntlet:
    needs: shard
    # Without this, a failed shard would skip the job, and GitHub counts a skipped check as a pass.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      checks: write # the check run and its annotations
      pull-requests: write # the ledger comment
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        # The next step names the shards that did not arrive.
        continue-on-error: true
        with:
          pattern: gauntlet-shard-*
          path: .gauntlet/shards
      - uses: OWNER/gauntlet@v1
        with:
          merge: .gauntlet/shards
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
