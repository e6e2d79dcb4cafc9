// Package git asks git about a folder.
package git

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Output runs one command in dir. It returns what that prints, less the last newline, or "" if it fails.
func Output(ctx context.Context, dir string, args ...string) string {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
	cmd.WaitDelay = time.Second
	// Inside a git hook these name the hook's repository, whatever the directory.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_COMMON_DIR"
	})
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(string(out), "\n")
}
