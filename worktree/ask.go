package worktree

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
)

// An answer is what git says about one folder.
type answer struct {
	dir      string
	listing  *listing
	checkout Checkout // zero inside a bare repository
}

// askAll batches the folders by their likely repository, so that one list serves a whole batch.
func askAll(ctx context.Context, sites []site) []answer {
	batches, seen := map[string][]string{}, map[string]bool{"": true}
	for _, s := range sites {
		if !seen[s.ask] {
			seen[s.ask] = true
			key := batchKey(s.ask)
			batches[key] = append(batches[key], s.ask)
		}
	}
	keys := slices.Sorted(maps.Keys(batches))
	answers := make([][]answer, len(keys))
	parallel.Do(len(keys), 1, func(i int) { answers[i] = askBatch(ctx, batches[keys[i]]) })
	return slices.Concat(answers...)
}

func askBatch(ctx context.Context, dirs []string) []answer {
	var answers []answer
	var known *listing
	for _, dir := range dirs {
		if known == nil || !known.has(dir) {
			if known = list(ctx, dir); known == nil {
				continue
			}
		}
		top := dir
		if !known.has(top) {
			top = topLevel(ctx, dir)
		}
		checkout := known.checkouts[top]
		switch {
		case top == "":
			checkout = known.checkouts[known.root]
		case !known.has(top):
			checkout = unlisted(ctx, top)
		}
		answers = append(answers, answer{dir, known, checkout})
	}
	return answers
}

func (l *listing) has(dir string) bool {
	checkout, ok := l.checkouts[dir]
	return ok && !checkout.Deleted
}

// batchKey guesses dir's repository from its .git entry. Git's list has to confirm
// the guess, so a wrong one costs only a process. Git decides its trust for each
// checkout, so one that belongs to another user gets a batch to itself.
func batchKey(dir string) string {
	own := gitDir(dir)
	if !ours(dir) || !ours(dir+"/.git") || !ours(own) {
		return dir
	}
	if parent := filepath.Dir(own); filepath.Base(parent) == "worktrees" {
		return filepath.Dir(parent)
	}
	return own
}

// gitDir is dir/.git, or the folder that a file of that name points to.
func gitDir(dir string) string {
	const longestPointer = 8 << 10
	entry := filepath.Join(dir, ".git")
	if info, err := os.Stat(entry); err != nil || !info.Mode().IsRegular() || info.Size() > longestPointer {
		return entry
	}
	pointer, _ := os.ReadFile(entry) // unreadable: it then points nowhere, and git is asked
	target := strings.TrimRight(strings.TrimPrefix(string(pointer), "gitdir: "), "\r\n")
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return target
}

var userID = os.Geteuid()

func ours(path string) bool {
	var stat syscall.Stat_t
	return syscall.Lstat(path, &stat) == nil && int(stat.Uid) == userID
}
