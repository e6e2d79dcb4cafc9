// Package repos finds the git repositories under some folders, in the background.
package repos

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/worktree"
)

const (
	maxDepth = 5 // folders below a root
	freshFor = 30 * time.Second
)

// skipped are large and hold no repository of the user's. On macOS, looking into the media folders raises a prompt.
var skipped = []string{"node_modules", "vendor", "venv", "Library", "Applications", "Music", "Movies", "Pictures"}

// A List is the result of the last scan.
type List struct {
	Repositories []worktree.Repository `json:"repositories"`
	Roots        []string              `json:"roots"`
	Scanning     bool                  `json:"scanning"`
}

// A Scanner scans when it is asked and its list is stale.
type Scanner struct {
	ctx     context.Context
	mu      sync.Mutex
	list    List
	scanned time.Time
}

// NewScanner scans nothing yet. Its scans end with ctx.
func NewScanner(ctx context.Context, roots []string) *Scanner {
	return &Scanner{ctx: ctx, list: List{Roots: roots, Repositories: []worktree.Repository{}}}
}

// List returns at once, with what is known.
func (s *Scanner) List() List {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.list.Scanning && time.Since(s.scanned) > freshFor {
		s.list.Scanning = true
		go s.scan(s.list.Roots)
	}
	return s.list
}

func (s *Scanner) scan(roots []string) {
	var checkouts []string
	for _, root := range roots {
		checkouts = s.walk(root, 0, checkouts)
	}
	groups, _ := worktree.Group(s.ctx, checkouts) // fails only when the hub is stopping
	found := []worktree.Repository{}
	for _, repo := range groups.Repositories {
		repo.Checkouts = slices.DeleteFunc(repo.Checkouts, func(c worktree.Checkout) bool { return c.Deleted })
		found = append(found, repo)
	}
	for _, path := range groups.Ungrouped { // git is missing, or distrusts it
		found = append(found, worktree.Repository{Root: path, Checkouts: []worktree.Checkout{{Path: path}}})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list.Repositories, s.list.Scanning, s.scanned = found, false, time.Now()
}

// walk stops at a checkout, unless that is a root: a home folder can be one, for its dotfiles.
func (s *Scanner) walk(dir string, depth int, found []string) []string {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		if found = append(found, dir); depth > 0 {
			return found
		}
	}
	if depth == maxDepth || s.ctx.Err() != nil {
		return found
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to offer
	for _, entry := range entries {
		name := entry.Name()
		// A link is followed only from the root, as in ~/src -> /mnt/src.
		isFolder := entry.IsDir() || depth == 0 && entry.Type() == os.ModeSymlink
		if isFolder && !strings.HasPrefix(name, ".") && !slices.Contains(skipped, name) {
			found = s.walk(filepath.Join(dir, name), depth+1, found)
		}
	}
	return found
}
