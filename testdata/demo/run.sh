#!/usr/bin/env bash
# Judges a change to a small web shop, and then its repair.
# usage: run.sh GAUNTLET [FOLDER]
set -euo pipefail
gauntlet=$(realpath "$1")
demo=$(realpath "$(dirname "$0")")
work=${2:-$(mktemp -d "${TMPDIR:-/tmp}/gauntlet-demo.XXXXXX")}

commit() {
  git add --all
  git -c user.name=demo -c user.email=demo@example.invalid -c commit.gpgsign=false commit --quiet --message "$1"
}

# round TITLE PATCH EXIT commits a patch, and fails unless the gate exits as told.
round() {
  printf '\n━━ %s\n\n' "$1"
  git apply "$demo/$2"
  commit "$1"
  local status=0
  "$gauntlet" run || status=$?
  if [ "$status" != "$3" ]; then
    echo "The demo expected exit $3 and got $status." >&2
    exit 1
  fi
}

port=$((20000 + RANDOM % 10000))
while (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do port=$((port + 1)); done

cp -R "$demo/shop/." "$work"
cd "$work"
sed "s/PORT/$port/" "$demo/contract.md" >GAUNTLET_JOB_CONTRACT.md
git init --quiet --initial-branch=main
commit "Open the shop"
git switch --quiet --create bulk-discount

round "Round 1: an agent adds a bulk discount. Its tests are green." caught.patch 1
round "Round 2: the repair." repair.patch 0

printf '\nThe ledger of both rounds: %s\n' "$work/.gauntlet/out/ITERATION_LEDGER.md"
