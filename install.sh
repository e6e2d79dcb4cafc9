#!/usr/bin/env bash
# Installs the kit from a checkout or from a release archive.
# It takes the flags of "cloudcli-kit install": try ./install.sh --help.
set -euo pipefail

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

# An archive has no source, and its commands are already in bin.
if [ -f "$here/go.mod" ]; then
  if ! command -v go >/dev/null; then
    echo "install.sh: building from a checkout needs Go: get it from https://go.dev/dl, or use a release archive" >&2
    exit 1
  fi
  echo "building the commands" >&2
  (
    cd "$here"
    version=devel
    if [ -e .git ]; then version=$(git describe --tags --always --dirty) || version=devel; fi
    CGO_ENABLED=0 go build -trimpath -buildvcs=false -o bin/ \
      -ldflags "-s -w -X $(go list -m)/internal/version.stamped=$version" ./cmd/...
  )
fi

exec "$here/bin/cloudcli-kit" install "$@"
