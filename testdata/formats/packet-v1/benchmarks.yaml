version: 1
gates:
  - id: contract
    source: built in
    requirement: no blocking finding stands
    verifier: gauntlet run --only contract
    expected: 0 blocking findings
    actual: 0 blocking findings
    gate: soft
    revision: 0bf95a78408c11f322881834ed2f09b121e6b9e1
    environment: linux/amd64
    evidence: report.json
    status: pass
  - id: lowered-bar
    source: built in
    requirement: no blocking finding stands
    verifier: gauntlet run --only lowered-bar
    expected: 0 blocking findings
    actual: 0 blocking findings
    gate: soft
    revision: 0bf95a78408c11f322881834ed2f09b121e6b9e1
    environment: linux/amd64
    evidence: report.json
    status: pass
  - id: secrets
    source: built in
    requirement: no blocking finding stands
    verifier: gauntlet run --only secrets
    expected: 0 blocking findings
    actual: 0 blocking findings
    gate: soft
    revision: 0bf95a78408c11f322881834ed2f09b121e6b9e1
    environment: linux/amd64
    evidence: report.json
    status: pass
  - id: proof-1
    source: GAUNTLET_JOB_CONTRACT.md:3
    requirement: the command succeeds
    verifier: grep 42 answer.txt
    expected: exit 0
    actual: exit 0
    gate: hard
    revision: 0bf95a78408c11f322881834ed2f09b121e6b9e1
    environment: linux/amd64
    evidence: evidence/proof-01.log
    status: pass
  - id: headers
    source: built in
    requirement: no blocking finding stands
    verifier: gauntlet run --only headers
    expected: 0 blocking findings
    actual: NOT MEASURED
    gate: soft
    revision: 0bf95a78408c11f322881834ed2f09b121e6b9e1
    environment: linux/amd64
    evidence: report.json
    status: not_applicable
  - id: viewports
    source: built in
    requirement: no blocking finding stands
    verifier: gauntlet run --only viewports
    expected: 0 blocking findings
    actual: NOT MEASURED
    gate: soft
    revision: 0bf95a78408c11f322881834ed2f09b121e6b9e1
    environment: linux/amd64
    evidence: report.json
    status: not_applicable
  - id: trials
    source: built in
    requirement: no blocking finding stands
    verifier: gauntlet run --only trials
    expected: 0 blocking findings
    actual: NOT MEASURED
    gate: soft
    revision: 0bf95a78408c11f322881834ed2f09b121e6b9e1
    environment: linux/amd64
    evidence: report.json
    status: not_applicable
