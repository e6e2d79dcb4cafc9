// Package source reads this machine's priced calls, from the ledger and the prices
// that the user's settings name. Every command that shows them starts with [Open].
package source

import (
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

	named bool // CLAUDE_CONFIG_DIR chose the folders
}

// Open reads the prices. Its only error is a models.json that the user has to correct.
func Open(s *settings.Settings) (*Source, error) {
	prices, err := models.Load(s.ModelsFile())
	if err != nil {
		return nil, err
	}
	src := &Source{Ledger: ledger.Ledger{File: filepath.Join(s.DataDir(), "usage.db"), Projects: namedDirs(s)}, Prices: prices, Mode: usage.Auto}
	if src.named = len(src.Ledger.Projects) > 0; !src.named {
		config := s.Path("XDG_CONFIG_HOME", filepath.Join(s.Home(), ".config"))
		src.Ledger.Projects = []string{filepath.Join(s.Home(), ".claude", "projects"), filepath.Join(config, "claude", "projects")}
	}
	return src, nil
}

// namedDirs reads CLAUDE_CONFIG_DIR as ccusage does: a list of configuration directories or of their projects directories.
func namedDirs(s *settings.Settings) (dirs []string) {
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
	return dirs
}

// Usage is the result of a read.
type Usage struct {
	usage.History
	ledger.Status
}

// Read brings the ledger up to date and prices it. With a deadline on ctx it does not wait longer; see [ledger.Ledger.Read].
func (s *Source) Read(ctx context.Context, q ledger.Query) (*Usage, error) {
	history, status, err := ledger.ReadAs(ctx, s.Ledger, q, usage.Pricer(s.Prices, s.Mode))
	if err != nil {
		return nil, err
	}
	return &Usage{history, status}, nil
}

// Import adds sessions from elsewhere, and counts their calls. It reads the transcripts first, so that
// a call in one of them is not taken for new.
func (s *Source) Import(ctx context.Context, sessions []transcript.Session) (added, known int, status ledger.Status, err error) {
	read, err := s.Ledger.Read(ctx, ledger.Query{Since: time.Now()})
	if err != nil {
		return 0, 0, status, err
	}
	added, warning, err := s.Ledger.Add(ctx, sessions)
	if warning != nil {
		read.Problems = append(read.Problems, warning)
	}
	return added, countCalls(sessions) - added, read.Status, err
}

// countCalls leaves out the steps within a call, and hidden calls.
func countCalls(sessions []transcript.Session) (count int) {
	for _, session := range sessions {
		count += len(session.Calls)
	}
	return count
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
