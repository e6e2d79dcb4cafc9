package worktree

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/git"
)

func topLevel(ctx context.Context, dir string) string {
	return git.Output(ctx, dir, "rev-parse", "--show-toplevel")
}

// A listing is git's account of one repository.
type listing struct {
	id        string // the first path that git lists, which is the same from every checkout
	root      string
	checkouts map[string]Checkout
}

// A path may hold newlines, and -z needs git 2.36, so a path runs up to the line that must follow it.
var listEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)worktree (.+?)\n(bare\n|HEAD [0-9a-f]{40,}\n(?:[^\n]+\n)*)\n`)
})

// list returns nil if git finds no repository that it trusts at dir.
func list(ctx context.Context, dir string) *listing {
	entries := listEntry().FindAllStringSubmatch(git.Output(ctx, dir, "worktree", "list", "--porcelain")+"\n", -1)
	if len(entries) == 0 {
		return nil
	}
	first := parseCheckout(entries[0][1], entries[0][2])
	l := &listing{id: first.Path, root: first.Path, checkouts: map[string]Checkout{}}
	switch {
	case entries[0][2] == "bare\n":
		// A common layout hides it in project/.bare, behind a project/.git file.
		if parent := filepath.Dir(l.id); gitDir(parent) == l.id {
			l.root = parent
		}
	case exists(l.id + "/.git"):
		l.checkouts[l.root] = first
	default:
		// For a submodule or --separate-git-dir, git lists its own folder in place of the main checkout.
		if first.Path = topLevel(ctx, l.id); first.Path != "" {
			l.root = first.Path
			l.checkouts[l.root] = first
		}
	}
	for _, entry := range entries[1:] {
		checkout := parseCheckout(entry[1], entry[2])
		l.checkouts[checkout.Path] = checkout
	}
	return l
}

func parseCheckout(path, attributes string) Checkout {
	// Git never calls a locked checkout prunable, so look as well.
	_, err := os.Stat(path)
	checkout := Checkout{Path: resolve(path), Deleted: isGone(err)}
	for line := range strings.SplitSeq(attributes, "\n") {
		switch name, value, _ := strings.Cut(line, " "); name {
		case "branch":
			checkout.Branch = shortBranch(value)
		case "detached":
			checkout.Detached = true
		case "prunable":
			checkout.Deleted = true
		}
	}
	return checkout
}

// unlisted describes a working checkout that git's list leaves out, such as one moved with mv.
func unlisted(ctx context.Context, top string) Checkout {
	branch := shortBranch(git.Output(ctx, top, "symbolic-ref", "--quiet", "HEAD"))
	return Checkout{Path: top, Branch: branch, Detached: branch == ""}
}

func shortBranch(ref string) string { return strings.TrimPrefix(ref, "refs/heads/") }
