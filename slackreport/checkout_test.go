package slackreport

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckout(t *testing.T) {
	root := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(root))
	git := func(args ...string) string {
		t.Helper()
		out, err := exec.Command("git", append([]string{"-C", root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	expect := func(dir, wantRepo, wantBranch string) {
		t.Helper()
		if repo, branch := Checkout(t.Context(), filepath.Join(root, dir)); repo != wantRepo || branch != wantBranch {
			t.Errorf("%s is %q on %q, want %q on %q", dir, repo, branch, wantRepo, wantBranch)
		}
	}
	expect(".", "", "")
	git("init", "-b", "trunk", "my app")
	expect("my app", "my app", "trunk")
	git("-C", "my app", "commit", "--allow-empty", "-m", "first")
	git("-C", "my app", "worktree", "add", "-b", "fix/one", "../tree")
	expect("tree", "my app", "fix/one")
	git("-C", "tree", "remote", "add", "origin", "https://me:secret@example.com/org/named.git")
	git("-C", "tree", "checkout", "--detach")
	expect("tree", "named", git("-C", "tree", "rev-parse", "--short", "HEAD"))
}

func TestRemoteNameHoldsNoCredential(t *testing.T) {
	for remote, want := range map[string]string{
		"git@example.com:org/app.git":            "app",
		"example.com:app":                        "app",
		"ssh://git@example.com:22/org/app.git/":  "app",
		"/srv/git/app/.git":                      "app",
		"https://me:se/c#r?et@example.com/app":   "app",
		"https://example.com/app.git?key=se/cr":  "app",
		"https://me:secret@example.com:8443":     "",
		"https://example.com/app?key=sec@ret123": "",
	} {
		if got := remoteName(remote); got != want {
			t.Errorf("%s gives %q, want %q", remote, got, want)
		}
	}
}
