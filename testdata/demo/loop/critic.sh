#!/usr/bin/env bash
# A scripted critic, which knows of one gap.
set -euo pipefail
if grep -q MaxASCII slug.go; then
  echo '{"scores": {"correctness": 7, "minimal_diff": 9, "edge_cases": 6, "architecture": 9}, "biggest_gap": "Letters outside ASCII are dropped."}'
else
  echo '{"scores": {"correctness": 10, "minimal_diff": 9, "edge_cases": 9, "architecture": 9}, "biggest_gap": ""}'
fi
