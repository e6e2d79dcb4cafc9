#!/bin/sh
# Makes this folder's files with a cloudcli-usage built from commit d8a3a60: ./make.sh PROGRAM
# The default folder has the relay and every case but one, which is in a folder that CLAUDE_CONFIG_DIR names.
set -eu
program=$1 home=/tmp/first-release
cd "$(dirname "$0")"
mkdir "$home" "$home/.claude" "$home/work"
trap 'rm -r "$home"' EXIT
for case in ../../../testdata/cases/* relay; do
	if [ "${case##*/}" = subagents ]; then to=work; else to=.claude; fi
	cp -R "$case/projects" "$home/$to/"
done
run() { env -i HOME="$home" TZ=UTC "$@"; }
run CLAUDE_CONFIG_DIR="$home/work" "$program" export >work.jsonl
run "$program" export >default.jsonl
gzip -9n <"$home/.local/share/cloudcli/usage.db" >usage.db.gz
