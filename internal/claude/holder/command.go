package holder

import (
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// TerminalCommand is a shell's line that runs a CLI in a session's folder, with these NAME=value entries.
func TerminalCommand(dir string, environ, command []string) string {
	if len(environ) > 0 {
		command = slices.Concat([]string{"env"}, environ, command)
	}
	return "cd " + shellquote.Readable(dir) + " && " + shellquote.Readable(command...)
}

// Resume is the command that opens one of Claude Code's sessions.
func Resume(id string) []string { return []string{"claude", "--resume", id} }
