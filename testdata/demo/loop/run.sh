#!/usr/bin/env bash
# Shows a loop converge, with scripts in the place of models.
# usage: run.sh GAUNTLET [FOLDER]
set -euo pipefail
gauntlet=$(realpath "$1")
demo=$(realpath "$(dirname "$0")")
work=${2:-$(mktemp -d "${TMPDIR:-/tmp}/gauntlet-demo.XXXXXX")}

cd "$work"
awk '/^-- .* --$/ { file = $2; next } { print >file }' "$demo/project.txtar"
git init --quiet --initial-branch=main
git add --all
git -c user.name=demo -c user.email=demo@example.invalid -c commit.gpgsign=false commit --quiet --message "State the job"

printf 'A scripted builder skips the failing test, then does half the job, then closes the gap that the critic names.\n\n'
"$gauntlet" loop --builder "$(printf %q "$demo/builder.sh")" --critic "$(printf %q "$demo/critic.sh")"
printf '\nThe repository: %s\n' "$work"
