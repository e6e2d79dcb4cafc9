package transcript

import (
	"os"
	"path/filepath"
	"strings"
)

// Claude is Claude Code. Its roots are projects directories, and its reader is a [Scanner].
var Claude = &Agent{
	Name:  claudeName,
	Title: "Claude Code",
	Roots: claudeRoots,
	Holds: func(_, name string, isDir bool) bool {
		return isDir || strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".jsonl.record")
	},
	Describe:  describeClaudeFile,
	NewReader: func() Reader { return new(Scanner) },
}

const claudeName = "claude"

// claudeRoots reads CLAUDE_CONFIG_DIR as ccusage does: a list of configuration directories or of their projects directories.
func claudeRoots(env Environment) (roots []Root) {
	const variable = "CLAUDE_CONFIG_DIR"
	for entry := range strings.SplitSeq(env.Get(variable), ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		dir := env.Expand(entry)
		inside := filepath.Join(dir, "projects")
		if _, err := os.Stat(inside); err == nil || filepath.Base(dir) != "projects" {
			dir = inside
		}
		roots = append(roots, Root{dir, variable})
	}
	if len(roots) > 0 {
		return roots
	}
	config := filepath.Join(env.Home(), ".config")
	if moved := env.Get("XDG_CONFIG_HOME"); moved != "" {
		config = env.Expand(moved)
	}
	return []Root{{Path: filepath.Join(env.Home(), ".claude", "projects")}, {Path: filepath.Join(config, "claude", "projects")}}
}

// describeClaudeFile reads a path as FOLDER/SESSION.jsonl, which is a main file, or as FOLDER/SESSION/...
func describeClaudeFile(dir, name string) (folder, session string, main bool) {
	folder, rest, _ := strings.Cut(dir[1:], "/")
	if session, _, nested := strings.Cut(rest, "/"); nested {
		return folder, session, false
	}
	return folder, strings.TrimSuffix(name, ".jsonl"), true
}
