package ledger

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

const defaultName = "default"

// A Folder holds an agent's logs. Its history is all that was recorded under its Path, or under its Name.
type Folder struct {
	Agent *transcript.Agent
	transcript.Root
	// Name, if set, stays the same when the folder moves: "default", "default 2", or a path that begins with "~".
	Name string

	user *user // whose it is, if [Folders] gave it
}

// Folders are those of an agent in a user's settings.
func Folders(agent *transcript.Agent, env transcript.Environment) (folders []Folder) {
	roots := agent.Roots(env)
	u := &user{filepath.Clean(env.Home()), agent.Roots(homeOnly{env})}
	for i, root := range roots {
		folder := Folder{agent, root, defaultNamed(i), u}
		if root.Variable != "" {
			folder.Name = u.nameOf(root.Path)
		}
		folders = append(folders, folder)
	}
	return folders
}

// A user is what it takes to name any folder of one agent.
type user struct {
	home     string
	defaults []transcript.Root
}

// nameOf goes by where a link leads, as it may lead to another profile tomorrow.
func (u *user) nameOf(path string) string {
	real := realPath(path)
	if i := slices.IndexFunc(u.defaults, func(d transcript.Root) bool { return realPath(d.Path) == real }); i >= 0 {
		return defaultNamed(i)
	}
	if rest, inHome := strings.CutPrefix(real, realPath(u.home)+"/"); inHome {
		return "~/" + rest
	}
	return ""
}

func defaultNamed(i int) string {
	if i == 0 {
		return defaultName
	}
	return defaultName + " " + strconv.Itoa(i+1)
}

// homeOnly is an environment without the agents' own settings.
type homeOnly struct{ transcript.Environment }

func (h homeOnly) Get(variable string) string {
	if strings.HasPrefix(variable, "XDG_") {
		return h.Environment.Get(variable)
	}
	return ""
}

// An origin is where a line of a record came from.
type origin struct {
	Machine string `json:"machine,omitempty"` // empty unless it was imported
	Folder  string `json:"folder,omitempty"`  // its real path at the time
	Name    string `json:"name,omitempty"`    // see [Folder]
}

func (o origin) identity() uint64 { return hash(o.Machine, cmp.Or(o.Name, o.Folder)) }

// stores has one for each agent, in the order of the folders.
func (l Ledger) stores() (stores []*store) {
	folders := slices.Clone(l.Folders)
	for _, projects := range l.Projects {
		folders = append(folders, Folder{Agent: transcript.Claude, Root: transcript.Root{Path: projects}})
	}
	for _, folder := range folders {
		i := slices.IndexFunc(stores, func(s *store) bool { return s.agent == folder.Agent })
		if i < 0 {
			i, stores = len(stores), append(stores, &store{ledger: l, name: folder.Agent.Name, agent: folder.Agent, isGone: map[string]bool{}})
		}
		stores[i].follow(folder)
	}
	return stores
}

func (s *store) follow(folder Folder) {
	path, err := filepath.Abs(folder.Path)
	if err != nil {
		path = folder.Path
	}
	real := realPath(path)
	s.user = cmp.Or(s.user, folder.user)
	// A path that is a link now may have been the real one before.
	s.covered = append(s.covered, real, path)
	if folder.Variable != "" && strings.HasPrefix(folder.Name, defaultName) { // the default's link can have led to other profiles
		s.ifMoved = append(s.ifMoved, folder.Name)
	} else if folder.Name != "" {
		s.covered = append(s.covered, folder.Name)
	}
	if !slices.ContainsFunc(s.followed, func(o origin) bool { return o.Folder == real }) {
		s.followed = append(s.followed, origin{Folder: real, Name: folder.Name})
	}
}

// covers is whether the calls from an origin are those of the store's folders, and of a machine if one is given.
func (s *store) covers(o origin, machine string) bool {
	isOurs := slices.Contains(s.covered, o.Name) || slices.Contains(s.covered, o.Folder) ||
		slices.Contains(s.ifMoved, o.Name) && s.hasGone(o.Folder)
	return isOurs && (machine == "" || strings.EqualFold(machine, cmp.Or(o.Machine, s.ledger.Machine)))
}

// hasGone looks at the agent's own folder, as that for its logs may be cleaned away.
func (s *store) hasGone(logs string) bool {
	gone, isKnown := s.isGone[logs]
	if !isKnown {
		gone = logs == "" || isMissing(filepath.Dir(logs))
		s.isGone[logs] = gone
	}
	return gone
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// realPath resolves as much of path as exists.
func realPath(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
