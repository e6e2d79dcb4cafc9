// Package gittest builds real git repositories for tests, untouched by the user's git settings.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Dir is an empty temporary folder, with symlinks resolved as git reports it.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Run runs git in dir and fails the test if git does.
func Run(t testing.TB, dir string, args ...string) {
	t.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// Init makes a repository at path with one commit on main, and returns path.
func Init(t testing.TB, path string, options ...string) string {
	t.Helper()
	Run(t, "/", append([]string{"init", "--template=", "--initial-branch=main", path}, options...)...)
	Run(t, path, "commit", "--allow-empty", "--message=first")
	return path
}

// Add makes a worktree of repo at path, on a new branch or, if branch is empty, detached. It returns path.
func Add(t testing.TB, repo, path, branch string) string {
	t.Helper()
	if branch == "" {
		Run(t, repo, "worktree", "add", "--detach", path)
	} else {
		Run(t, repo, "worktree", "add", "-b", branch, path)
	}
	return path
}
