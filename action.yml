name: Gauntlet
description: A merge gate that a change cannot pass by lowering the bar.
branding:
  icon: shield
  color: gray-dark

inputs:
  github-token:
    description: The token that posts the check run and the ledger. The change's code never sees it.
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
  report:
    description: The path of report.json, relative to the workspace.

runs:
  using: docker
  image: Dockerfile
  args: [action]
