package worktree_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
	"github.com/cloudcli-kit/cloudcli-kit/worktree"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect groups paths below dir and compares a summary: "root: checkout@branch, ..."
// for each repository, then "ungrouped: path" for the rest.
func expect(t *testing.T, dir string, paths []string, want ...string) worktree.Groups {
	t.Helper()
	t.Chdir(dir)
	groups, err := worktree.Group(t.Context(), paths)
	must(t, err)
	var got []string
	for _, repo := range groups.Repositories {
		var checkouts []string
		for _, c := range repo.Checkouts {
			text := c.Path + "@" + c.Branch
			if c.Detached {
				text += "(detached)"
			}
			if c.Deleted {
				text += "(deleted)"
			}
			checkouts = append(checkouts, text)
		}
		got = append(got, strings.ReplaceAll(repo.Root+": "+strings.Join(checkouts, ", "), dir+"/", ""))
	}
	for _, path := range groups.Ungrouped {
		got = append(got, "ungrouped: "+path)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("Group(%q) (-want +got):\n%s", paths, diff)
	}
	return groups
}

func TestFindsCheckoutsThatWereNotNamed(t *testing.T) {
	dir := gittest.Dir(t)
	acme := gittest.Init(t, dir+"/acme")
	gittest.Add(t, acme, dir+"/a far place", "feat/café")
	gittest.Add(t, acme, dir+"/acme.wt-2", "")
	gittest.Add(t, acme, dir+"/two\n\nworktree línes\n", "lines")
	want := "acme: acme@main, a far place@feat/café, acme.wt-2@(detached), two\n\nworktree línes\n@lines"
	for _, path := range []string{"acme", "acme.wt-2/", "two\n\nworktree línes\n", "acme/.git"} {
		expect(t, dir, []string{path}, want)
	}
}

func TestPlaces(t *testing.T) {
	dir := gittest.Dir(t)
	acme := gittest.Init(t, dir+"/acme")
	inner := gittest.Add(t, acme, acme+"/.claude/worktrees/inner", "inner")
	must(t, os.MkdirAll(inner+"/src/deep", 0o700))
	must(t, os.MkdirAll(acme+"/hollow/.git", 0o700))
	must(t, os.WriteFile(acme+"/README.md", nil, 0o600))
	must(t, os.Symlink(inner+"/src", dir+"/link"))
	groups := expect(t, dir, []string{"acme", "link/deep", "acme/README.md", "acme/hollow", "acme", ".", "", "."},
		"acme: acme@main, acme/.claude/worktrees/inner@inner", "ungrouped: .", "ungrouped: ")
	want := map[string]worktree.Place{
		"acme":           {Root: acme, Checkout: acme},
		"link/deep":      {Root: acme, Checkout: inner, Subfolder: "src/deep"},
		"acme/README.md": {Root: acme, Checkout: acme, Subfolder: "README.md"},
		"acme/hollow":    {Root: acme, Checkout: acme, Subfolder: "hollow"},
	}
	if diff := cmp.Diff(want, groups.Places); diff != "" {
		t.Error(diff)
	}
}

func TestRepositoryWithoutCommits(t *testing.T) {
	dir := gittest.Dir(t)
	gittest.Run(t, dir, "init", "--initial-branch=trunk", "new")
	expect(t, dir, []string{"new"}, "new: new@trunk")
}

func TestBareRepositories(t *testing.T) {
	dir := gittest.Dir(t)
	gittest.Init(t, dir+"/origin")
	gittest.Run(t, dir, "clone", "--bare", "origin", "acme.git")
	expect(t, dir, []string{"acme.git", "acme.git/refs"}, "acme.git: ")
	gittest.Add(t, dir+"/acme.git", dir+"/one", "one")
	expect(t, dir, []string{"one", "acme.git"}, "acme.git: one@one")

	gittest.Run(t, dir, "clone", "--bare", "origin", "project/.bare")
	must(t, os.WriteFile(dir+"/project/.git", []byte("gitdir: ./.bare\n"), 0o600))
	gittest.Add(t, dir+"/project", dir+"/project/two", "two")
	expect(t, dir, []string{"project", "project/two", "project/old"}, "project: project/old@(deleted), project/two@two")
}

func TestSubmoduleIsItsOwnRepository(t *testing.T) {
	dir := gittest.Dir(t)
	acme := gittest.Init(t, dir+"/acme")
	gittest.Run(t, acme, "submodule", "add", gittest.Init(t, dir+"/origin"), "lib")
	gittest.Add(t, acme+"/lib", dir+"/lib-fix", "fix")
	expect(t, dir, []string{"acme/lib", "acme"}, "acme: acme@main", "acme/lib: acme/lib@main, lib-fix@fix")
	expect(t, dir, []string{"lib-fix"}, "acme/lib: acme/lib@main, lib-fix@fix")
}

func TestSeparateGitFolder(t *testing.T) {
	dir := gittest.Dir(t)
	acme := gittest.Init(t, dir+"/acme", "--separate-git-dir", dir+"/store")
	gittest.Add(t, acme, dir+"/fix", "fix")
	expect(t, dir, []string{"fix", "acme"}, "acme: acme@main, fix@fix")
}

func TestLockedPrunableAndMoved(t *testing.T) {
	dir := gittest.Dir(t)
	acme := gittest.Init(t, dir+"/acme")
	for _, name := range []string{"locked", "unplugged", "pruned", "moved"} {
		gittest.Add(t, acme, dir+"/"+name, name)
	}
	gittest.Run(t, acme, "worktree", "lock", "--reason", "busy\n\ndetached", "../locked")
	gittest.Run(t, acme, "worktree", "lock", "../unplugged")
	must(t, os.RemoveAll(dir+"/unplugged"))
	must(t, os.RemoveAll(dir+"/pruned"))
	must(t, os.Rename(dir+"/moved", dir+"/there"))
	expect(t, dir, []string{"locked", "unplugged", "pruned/src", "there"},
		"acme: acme@main, locked@locked, moved@moved(deleted), pruned@pruned(deleted), there@moved, unplugged@unplugged(deleted)")
}

func TestPathReusedByAnotherRepository(t *testing.T) {
	dir := gittest.Dir(t)
	acme := gittest.Init(t, dir+"/acme")
	must(t, os.RemoveAll(gittest.Add(t, acme, dir+"/spot", "old")))
	spot := gittest.Init(t, dir+"/spot")
	groups, err := worktree.Group(t.Context(), []string{acme, spot})
	must(t, err)
	if root := groups.Places[spot].Root; root != spot {
		t.Errorf("the new repository was put under %s", root)
	}
}

func TestDeletedPathsGoByName(t *testing.T) {
	dir := gittest.Dir(t)
	gittest.Init(t, dir+"/acme")
	gittest.Init(t, dir+"/acme-common")
	must(t, os.Mkdir(dir+"/acme.notes", 0o700))
	must(t, os.Symlink(dir, dir+"/link"))
	expect(t, dir,
		[]string{"acme", "acme.wt-1", "link/acme_2", "acme/gone", "acme-common.wt", "acme-commonwealth", "acmes", "acme.notes", "/Users/nobody/acme"},
		"acme: acme@main, acme-commonwealth@(deleted), acme.wt-1@(deleted), acme/gone@(deleted), acme_2@(deleted)",
		"acme-common: acme-common@main, acme-common.wt@(deleted)",
		"ungrouped: acmes", "ungrouped: acme.notes", "ungrouped: /Users/nobody/acme")
}

func TestWithoutGit(t *testing.T) {
	dir := gittest.Dir(t)
	gittest.Init(t, dir+"/acme")
	t.Setenv("PATH", dir)
	expect(t, dir, []string{"acme", "acme.wt-1"}, "ungrouped: acme", "ungrouped: acme.wt-1")
}

func TestDistrustedRepository(t *testing.T) {
	dir := gittest.Dir(t)
	gittest.Init(t, dir+"/acme")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	expect(t, dir, []string{"acme", "acme.wt-1"}, "ungrouped: acme", "ungrouped: acme.wt-1")
}

func TestDistrustedCheckoutOfATrustedRepository(t *testing.T) {
	dir := gittest.Dir(t)
	gittest.Add(t, gittest.Init(t, dir+"/acme"), dir+"/theirs", "theirs")
	gittest.Run(t, dir, "config", "--file", "gitconfig", "safe.directory", dir+"/acme")
	worktree.OwnNothing(t)
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", dir+"/gitconfig")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	expect(t, dir, []string{"acme", "theirs"}, "acme: acme@main, theirs@theirs", "ungrouped: theirs")
}

func TestIgnoresTheRepositoryOfACallingHook(t *testing.T) {
	dir := gittest.Dir(t)
	gittest.Init(t, dir+"/acme")
	t.Setenv("GIT_DIR", gittest.Init(t, dir+"/other")+"/.git")
	expect(t, dir, []string{"acme"}, "acme: acme@main")
}

func TestOneProcessPerRepository(t *testing.T) {
	dir := gittest.Dir(t)
	paths := []string{gittest.Init(t, dir+"/acme"), dir, dir + "/acme.gone"}
	for _, name := range []string{"a", "b", "c"} {
		paths = append(paths, gittest.Add(t, paths[0], dir+"/"+name, name))
	}
	git, err := exec.LookPath("git")
	must(t, err)
	must(t, os.WriteFile(dir+"/git", fmt.Appendf(nil, "#!/bin/sh\necho \"$*\" >>'%s/calls'\nexec '%s' \"$@\"\n", dir, git), 0o700))
	t.Setenv("PATH", dir)
	_, err = worktree.Group(t.Context(), paths)
	must(t, err)
	calls, err := os.ReadFile(dir + "/calls")
	must(t, err)
	if strings.Count(string(calls), "\n") != 1 {
		t.Errorf("want one call, got:\n%s", calls)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := worktree.Group(ctx, []string{"."}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
