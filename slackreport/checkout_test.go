package slackreport

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
)

func TestCheckout(t *testing.T) {
	root := gittest.Dir(t)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(root))
	expect := func(dir, wantRepo, branchPattern string) {
		t.Helper()
		if repo, branch := Checkout(t.Context(), dir); repo != wantRepo || !regexp.MustCompile("^"+branchPattern+"$").MatchString(branch) {
			t.Errorf("%s is %q on %q, want %q on %q", dir, repo, branch, wantRepo, branchPattern)
		}
	}
	expect(root, "", "")
	repo := gittest.Init(t, filepath.Join(root, "my app"))
	expect(repo, "my app", "main")
	expect(gittest.Add(t, repo, filepath.Join(root, "tree"), "fix/one"), "my app", "fix/one")
	gittest.Run(t, repo, "remote", "add", "origin", "https://me:secret@example.com/org/named.git")
	expect(gittest.Add(t, repo, filepath.Join(root, "detached"), ""), "named", "[0-9a-f]{7}")

	other := gittest.Init(t, filepath.Join(root, "other"))
	t.Setenv("GIT_DIR", filepath.Join(repo, ".git")) // as in one of repo's hooks
	expect(other, "other", "main")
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
