package worktree

import "maps"

// An index joins git's answers into repositories.
type index struct {
	answers    map[string]answer      // by the folder asked about
	byID       map[string]*repository // by listing id
	byRoot     map[string]*repository
	byCheckout map[string]*repository
}

func newIndex(answers []answer) *index {
	x := &index{map[string]answer{}, map[string]*repository{}, map[string]*repository{}, map[string]*repository{}}
	for _, a := range answers {
		x.answers[a.dir] = a
		repo := x.byID[a.listing.id]
		if repo == nil {
			repo = &repository{root: a.listing.root, checkouts: maps.Clone(a.listing.checkouts)}
			x.byID[a.listing.id] = repo
		}
		if path := a.checkout.Path; path != "" {
			repo.checkouts[path] = a.checkout
			// A separate git folder does not record its main checkout: only the checkout knows.
			if repo.root == a.listing.id && gitDir(path) == a.listing.id {
				repo.root = path
			}
		}
	}
	for _, a := range answers {
		repo := x.byID[a.listing.id]
		if x.byRoot[repo.root] == nil {
			x.byRoot[repo.root] = repo
			for path := range repo.checkouts {
				x.byCheckout[path] = repo
			}
		}
	}
	return x
}

// place returns the site's repository, or nil, and the path of its checkout.
func (x *index) place(s site) (*repository, string) {
	if s.gone {
		return x.adopt(s.path)
	}
	if a, ok := x.answers[s.ask]; ok {
		return x.byID[a.listing.id], a.checkout.Path
	}
	return nil, ""
}

// adopt places a path that no longer exists. Unless git still lists a checkout
// that held it, the path is recorded as a deleted checkout.
func (x *index) adopt(gone string) (*repository, string) {
	for end := len(gone); end > 0; end-- {
		prefix := gone[:end]
		var repo *repository
		if end == len(gone) || gone[end] == '/' {
			if repo = x.byCheckout[prefix]; repo != nil && repo.checkouts[prefix].Deleted {
				return repo, prefix
			}
		}
		if repo == nil && end < len(gone) && endsName(gone, end) {
			repo = x.byRoot[prefix]
		}
		if repo != nil {
			repo.checkouts[gone] = Checkout{Path: gone, Deleted: true}
			return repo, gone
		}
	}
	return nil, ""
}
