// Package source reads this machine's priced calls, from the ledger and the prices
// that the user's settings name. Every command that shows them starts with [Open].
package source

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // in a container without zone files, TZ would otherwise give UTC days in silence

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
	"github.com/cloudcli-kit/cloudcli-kit/worktree"
)

// A Source is the user's ledger and prices. It holds no file open.
type Source struct {
	Ledger ledger.Ledger
	Prices *models.Table
	Mode   usage.Mode
	// ByDay, if set, makes a read quicker and fit only for sums over whole days of that zone. See [usage.DayPricer].
	ByDay *time.Location

	settings *settings.Settings
}

// Open covers Claude Code, or else the agents given. Its only error is a models.json that the user has to correct.
func Open(s *settings.Settings, agents ...*transcript.Agent) (*Source, error) {
	prices, err := models.Load(s.ModelsFile())
	if err != nil {
		return nil, err
	}
	return &Source{Ledger: Ledger(s, agents...), Prices: prices, Mode: usage.Auto, settings: s}, nil
}

// Ledger is [Open] for a caller that needs no prices.
func Ledger(s *settings.Settings, agents ...*transcript.Agent) ledger.Ledger {
	if len(agents) == 0 {
		agents = []*transcript.Agent{transcript.Claude}
	}
	host, _ := os.Hostname() // without one, an export says "unknown"
	host, _, _ = strings.Cut(host, ".")
	l := ledger.Ledger{File: filepath.Join(s.DataDir(), "usage.db"), Cache: filepath.Join(s.CacheDir(), "usage"),
		Machine: cmp.Or(strings.TrimSpace(s.Get("CLOUDCLI_MACHINE")), host)}
	for _, agent := range agents {
		l.Folders = append(l.Folders, ledger.Folders(agent, s)...)
	}
	return l
}

// Only narrows s to some of its agents.
func (s *Source) Only(agents ...*transcript.Agent) {
	s.Ledger.Folders = slices.DeleteFunc(s.Ledger.Folders, func(f ledger.Folder) bool { return !slices.Contains(agents, f.Agent) })
}

// Paths are the folders that a read looks in.
func (s *Source) Paths() (paths []string) {
	for _, folder := range s.Ledger.Folders {
		paths = append(paths, folder.Path)
	}
	return paths
}

// Usage is the result of a read.
type Usage struct {
	usage.History
	ledger.Status
}

// Read brings the ledger up to date and prices it. With a deadline on ctx it does not wait longer; see [ledger.Ledger.Read].
func (s *Source) Read(ctx context.Context, q ledger.Query) (*Usage, error) {
	price := usage.Pricer(s.Prices, s.Mode)
	if s.ByDay != nil {
		price = usage.DayPricer(s.Prices, s.Mode, s.ByDay)
	}
	history, status, err := ledger.ReadAs(ctx, s.Ledger, q, price)
	if err != nil {
		return nil, err
	}
	return &Usage{history, status}, nil
}

// Files are a session's transcripts: the conversation, its subagents and its record of other calls.
// Their stamps change when there is something new to read.
func (s *Source) Files(session string) (files []transcript.File) {
	for _, folder := range s.Ledger.Folders {
		if folder.Agent == transcript.Claude {
			found, _ := transcript.FindSession(folder.Path, session) // Read reports the problems
			files = append(files, found...)
		}
	}
	return files
}

// Repositories maps the sessions' directories to their git repositories, for
// [usage.History.Projects]. It runs git, so a long-lived caller keeps the result.
func Repositories(ctx context.Context, history usage.History) (map[string]string, error) {
	repositories := map[string]string{}
	var dirs []string
	for _, session := range history {
		if filepath.IsAbs(session.Directory) {
			dirs = append(dirs, session.Directory)
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	groups, err := worktree.Group(ctx, dirs)
	if err != nil {
		return nil, err
	}
	for _, dir := range dirs {
		if place, ok := groups.Places[dir]; ok {
			repositories[dir] = place.Root
		} else if repository, _, found := strings.Cut(dir, "/.claude/worktrees/"); found {
			// The repository is gone or on another machine, but Claude Code's own worktrees name it.
			repositories[dir] = repository
		}
	}
	return repositories, nil
}
