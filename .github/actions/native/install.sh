#!/usr/bin/env bash
# Gets the gauntlet binary for this copy of the action, and names it in the
# step's `binary` output. A release's copy holds release-url and checksums.txt.
set -euo pipefail
action=$(cd "$(dirname "$0")" && pwd)
source=$action/../../..

digest() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1
}

# download fails when there is no release to be had, and exits when the file
# that came is not the one that was released.
download() {
  local platform package want folder
  platform=$(uname -sm | tr '[:upper:] ' '[:lower:]_' | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  package=gauntlet_$platform.tar.gz
  [ -f "$action/checksums.txt" ] || return 1
  want=$(awk -v name="$package" '$2 == name { print $1 }' "$action/checksums.txt")
  [ -n "$want" ] || return 1
  folder=$(mktemp -d "${RUNNER_TEMP:-/tmp}/gauntlet.XXXXXX") || return 1
  curl --fail --silent --show-error --location --retry 3 --output "$folder/$package" "$(cat "$action/release-url")/$package" || return 1
  if [ "$(digest <"$folder/$package")" != "$want" ]; then
    echo "::error::$package does not match this release's checksum, so it was not run. Run the job again; if it still differs, report it."
    exit 1
  fi
  tar -xzf "$folder/$package" -C "$folder" gauntlet || return 1
  binary=$folder/gauntlet
}

# build keeps the binary under a digest of its source, so that a later job on
# this runner, or one that restores the folder, does not compile again.
build() {
  local key
  key=$(cd "$source" && find go.mod go.sum cmd checks gate -name testdata -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | digest)
  binary=${RUNNER_TOOL_CACHE:-${RUNNER_TEMP:-/tmp}}/gauntlet/${key:0:16}-$(uname -m)/gauntlet
  if [ -x "$binary" ]; then
    echo "Using the cached build."
    return
  fi
  if ! command -v go >/dev/null; then
    echo "::error::There is no release binary for this version and runner, and no Go to build one. Use a release tag, or add actions/setup-go before this step."
    exit 1
  fi
  echo "Building Gauntlet from source."
  # The job's own Go settings are meant for the project under judgement.
  env -u GOOS -u GOARCH GOFLAGS=-buildvcs=false GOTOOLCHAIN=auto GOWORK=off CGO_ENABLED=1 \
    go -C "$source" build -o "$binary.$$" ./cmd/gauntlet
  mv "$binary.$$" "$binary"
}

download || build
echo "binary=$binary" >>"$GITHUB_OUTPUT"
