#!/bin/sh
# Installs the kit from a checkout or from a release archive.
# It takes the flags of "cloudcli-kit install": try ./install.sh --help.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

build() (
  cd "$here" || exit
  version=devel
  if [ -e .git ]; then version=$(git describe --tags --always --dirty) || version=devel; fi
  # A go.work further up belongs to the user's other projects.
  export GOWORK=off CGO_ENABLED=0
  module=$(go list -m) || exit
  go build -trimpath -buildvcs=false -o bin/ -ldflags "-s -w -X $module/internal/base/version.stamped=$version" ./cmd/...
)

# An archive has no source, and its commands are already in bin.
if [ -f "$here/go.mod" ]; then
  echo "building the commands" >&2
  if ! build; then
    echo "install.sh: the build failed. It needs Go $(sed -n 's/^go //p' "$here/go.mod") or later, and the network for its modules." >&2
    echo "hint: get Go from https://go.dev/dl, or use a release archive" >&2
    exit 1
  fi
fi

exec "$here/bin/cloudcli-kit" install "$@"
