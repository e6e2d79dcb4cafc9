// Package localusage goes from the user's settings to this machine's priced
// calls, for every command that shows them.
package localusage

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/settings"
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
}

// Open reads the prices. Its only error is a models.json that the user has to correct.
func Open(s *settings.Settings) (*Source, error) {
	prices, err := models.Load(s.ModelsFile())
	if err != nil {
		return nil, err
	}
	return &Source{Ledger: Ledger(s), Prices: prices, Mode: usage.Auto}, nil
}

// Ledger is the user's ledger.
func Ledger(s *settings.Settings) ledger.Ledger {
	return ledger.Ledger{File: filepath.Join(s.DataDir(), "usage.db"), Projects: projectsDirs(s)}
}

// projectsDirs reads CLAUDE_CONFIG_DIR as ccusage does: a list of configuration directories or of their projects directories.
func projectsDirs(s *settings.Settings) (dirs []string) {
	for entry := range strings.SplitSeq(s.Get("CLAUDE_CONFIG_DIR"), ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		dir := s.Expand(entry)
		inside := filepath.Join(dir, "projects")
		if _, err := os.Stat(inside); err == nil || filepath.Base(dir) != "projects" {
			dir = inside
		}
		dirs = append(dirs, dir)
	}
	if len(dirs) > 0 {
		return dirs
	}
	config := s.Path("XDG_CONFIG_HOME", filepath.Join(s.Home(), ".config"))
	return []string{filepath.Join(s.Home(), ".claude", "projects"), filepath.Join(config, "claude", "projects")}
}

// Usage is the result of a read.
type Usage struct {
	usage.History
	ledger.Status
}

// Read brings the ledger up to date and prices it. With a deadline on ctx it does not wait longer; see [ledger.Ledger.Read].
func (s *Source) Read(ctx context.Context, q ledger.Query) (*Usage, error) {
	history, status, err := ledger.ReadAs(ctx, s.Ledger, q, usage.Pricer(s.Prices, cmp.Or(s.Mode, usage.Auto)))
	if err != nil {
		return nil, err
	}
	return &Usage{history, status}, nil
}

// Files are a session's transcripts: the conversation, its subagents and its record of other calls.
// Their stamps change when there is something new to read.
func (s *Source) Files(session string) (files []transcript.File) {
	for _, projects := range s.Ledger.Projects {
		found, _ := transcript.FindSession(projects, session) // Read reports the problems
		files = append(files, found...)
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
