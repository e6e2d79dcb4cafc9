package holder

import (
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// TerminalCommand is a shell's line that runs a CLI in a session's folder.
func TerminalCommand(dir string, command ...string) string {
	return "cd " + shellquote.Readable(dir) + " && " + shellquote.Readable(command...)
}

// Resume is the command that opens one of Claude Code's sessions. It names claudeDir unless that is the default.
func Resume(claudeDir, home, id string) []string {
	command := []string{"claude", "--resume", id}
	if claudeDir != filepath.Join(home, ".claude") {
		return append([]string{"env", "CLAUDE_CONFIG_DIR=" + claudeDir}, command...)
	}
	return command
}
