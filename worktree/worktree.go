// Package worktree groups paths under the git repository that they belong to.
//
// Start with [Group]. Its result lists each repository with all its checkouts,
// and tells for each path given which checkout holds it. The answers are git's
// own, at about one git process per repository; only a path that no longer
// exists is placed by its name.
package worktree

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
)

// Groups is the answer for a set of paths.
type Groups struct {
	// Repositories are those that hold at least one of the paths, sorted by root.
	Repositories []Repository `json:"repositories"`
	// Ungrouped are the other paths, spelled and ordered as given.
	Ungrouped []string `json:"ungrouped"`
	// Places has an entry for every grouped path, keyed as it was given.
	Places map[string]Place `json:"-"`
}

// Repository is one git repository. A submodule is a repository of its own.
type Repository struct {
	// Root is the main checkout or, if the repository is bare, its folder.
	Root string `json:"root"`
	// Checkouts has the main one first, and includes those that were not asked about.
	Checkouts []Checkout `json:"checkouts"`
}

// Checkout is one working tree.
type Checkout struct {
	// Path is absolute, with symlinks resolved.
	Path string `json:"path"`
	// Branch is the short name. It is empty if HEAD is detached or git has forgotten the checkout.
	Branch   string `json:"branch"`
	Detached bool   `json:"detached"`
	Deleted  bool   `json:"deleted"`
}

// Place says where one path belongs.
type Place struct {
	// Root is the repository's [Repository.Root].
	Root string `json:"root"`
	// Checkout is the [Checkout.Path] that holds the path; it is empty inside a bare repository.
	Checkout string `json:"checkout"`
	// Subfolder is the path relative to that checkout; it is empty for the checkout itself.
	Subfolder string `json:"subfolder"`
}

// Group finds the repository of each path. A path may be relative, a symlink,
// or anywhere inside a checkout. It stays ungrouped if it is in no repository,
// if git distrusts the repository, or if git is not installed.
//
// A path that no longer exists joins the longest repository path that it
// extends with one of "/.-_" after it: a deleted acme.wt-1 joins acme.
//
// The only error is the context's.
func Group(ctx context.Context, paths []string) (Groups, error) {
	paths = unique(paths)
	sites := make([]site, len(paths))
	parallel.Do(len(paths), 1, func(i int) { sites[i] = locate(ctx, paths[i]) })
	answers := askAll(ctx, sites)
	if err := ctx.Err(); err != nil {
		return Groups{}, err
	}
	known := newIndex(answers)

	groups := Groups{Repositories: []Repository{}, Ungrouped: []string{}, Places: map[string]Place{}}
	used := map[*repository]bool{}
	for i, path := range paths {
		repo, checkout := known.place(sites[i])
		if repo == nil {
			groups.Ungrouped = append(groups.Ungrouped, path)
			continue
		}
		used[repo] = true
		groups.Places[path] = Place{Root: repo.root, Checkout: checkout, Subfolder: below(checkout, sites[i].path)}
	}
	for repo := range used {
		groups.Repositories = append(groups.Repositories, repo.sorted())
	}
	slices.SortFunc(groups.Repositories, func(a, b Repository) int { return cmp.Compare(a.Root, b.Root) })
	return groups, nil
}

type repository struct {
	root      string
	checkouts map[string]Checkout
}

func (r *repository) sorted() Repository {
	checkouts := make([]Checkout, 0, len(r.checkouts))
	if main, ok := r.checkouts[r.root]; ok {
		checkouts = append(checkouts, main)
	}
	for _, path := range slices.Sorted(maps.Keys(r.checkouts)) {
		if path != r.root {
			checkouts = append(checkouts, r.checkouts[path])
		}
	}
	return Repository{Root: r.root, Checkouts: checkouts}
}

func unique(paths []string) []string {
	seen := make(map[string]bool, len(paths))
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
}
