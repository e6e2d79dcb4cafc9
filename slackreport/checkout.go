package slackreport

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/git"
)

// Checkout names the git repository that holds dir, and its branch. The
// repository is the origin's name, else its own folder's, also from a worktree.
// A detached HEAD gives its short hash. What git cannot tell is empty.
func Checkout(ctx context.Context, dir string) (repo, branch string) {
	ask := func(args ...string) string { return git.Output(ctx, dir, args...) }
	gitDir := ask("rev-parse", "--path-format=absolute", "--git-common-dir")
	if gitDir == "" {
		return "", ""
	}
	if branch = ask("branch", "--show-current"); branch == "" {
		branch = ask("rev-parse", "--short", "HEAD")
	}
	return cmp.Or(remoteName(ask("config", "--get", "remote.origin.url")), folderName(gitDir)), branch
}

// remoteName is the last part of a remote's path. Credentials sit before an
// "@" or after a "?", so only what lies between is looked at.
func remoteName(remote string) string {
	separators := "/:" // as in host:repo.git
	if _, rest, isURL := strings.Cut(remote, "://"); isURL {
		remote, separators = rest, "/"
	}
	remote = remote[strings.LastIndex(remote, "@")+1:]
	if end := strings.IndexAny(remote, "?#"); end >= 0 {
		remote = remote[:end]
	}
	remote = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(remote, "/"), ".git"), "/")
	start := strings.LastIndexAny(remote, separators)
	if start < 0 {
		return ""
	}
	return remote[start+1:]
}

func folderName(gitDir string) string {
	if name := filepath.Base(gitDir); name != ".git" && name != ".bare" {
		return strings.TrimSuffix(name, ".git")
	}
	return filepath.Base(filepath.Dir(gitDir))
}
