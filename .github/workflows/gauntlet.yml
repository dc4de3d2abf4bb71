name: Gauntlet

on:
  pull_request:
    # "edited" judges again when the base branch changes.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read

concurrency:
  group: gauntlet-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  gauntlet:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      checks: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: ./.github/actions/native
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: gauntlet
          path: .gauntlet/out
          include-hidden-files: true
