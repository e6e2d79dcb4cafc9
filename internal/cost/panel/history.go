package panel

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/cards"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	// readPatience keeps the panel answering while the ledger is first built, here or by another process.
	readPatience = 500 * time.Millisecond
	// reloadEvery brings in what is not recent activity: an import, or a transcript copied in.
	reloadEvery = 15 * time.Minute
)

// A history is the sessions of the last two months, kept up to date at little cost.
type history struct {
	reader       *spend.Reader
	sessions     usage.History
	repositories map[string]string
	problems     []string
	readAt       time.Time
	loadedAt     time.Time
	patience     time.Duration
}

// refreshSession reads one session's files alone. It is false if that has to be tried again.
func (h *history) refreshSession(ctx context.Context, id string) bool {
	read, ok := h.read(ctx, ledger.Query{Session: id})
	if read != nil {
		h.merge(read.History)
	}
	return ok
}

// refresh reads what every session has added. It is false if that has to be tried again.
func (h *history) refresh(ctx context.Context, id string, now time.Time) bool {
	// A row can be written well after the time that it bears.
	since, isReload := h.readAt.Add(-time.Hour), now.Sub(h.loadedAt) >= reloadEvery
	if isReload {
		since = usage.DaysAgo(now, cards.HistoryDays)
	}
	read, ok := h.read(ctx, ledger.Query{Since: since, Session: id})
	if read == nil {
		return ok
	}
	h.readAt, h.problems = now, nil
	for _, problem := range read.Problems {
		h.problems = append(h.problems, problem.Error())
	}
	for path, lines := range read.Damaged {
		if id != "" && strings.Contains(path, id) { // another session's would stand here for a month
			h.problems = append(h.problems, fmt.Sprintf("Damaged lines skipped in %s: %d.", filepath.Base(path), lines))
		}
	}
	if isReload {
		h.sessions, h.repositories, h.loadedAt = nil, nil, now
		defer debug.FreeOSMemory() // a panel then idles for hours
	}
	h.merge(read.History)
	h.findRepositories(ctx)
	return true
}

// read gives nothing when it failed or ran out of time, and ok is false only for the latter.
func (h *history) read(ctx context.Context, q ledger.Query) (read *source.Usage, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, max(h.patience, readPatience))
	defer cancel()
	read, err := h.reader.Read(ctx, q)
	if err != nil {
		h.problems = []string{err.Error()}
		return nil, true
	}
	if read.Incomplete {
		h.patience = min(2*max(h.patience, readPatience), time.Minute) // so that a slow disk gets there too
		return nil, false
	}
	h.patience = 0
	return read, true
}

func (h *history) merge(fresh usage.History) {
	ids := map[string]bool{}
	for _, session := range fresh {
		ids[session.ID] = true
	}
	h.sessions = append(slices.DeleteFunc(h.sessions, func(s usage.Session) bool { return ids[s.ID] }), fresh...)
}

// findRepositories runs git, so only when a session has a directory not seen before.
func (h *history) findRepositories(ctx context.Context) {
	if !slices.ContainsFunc(h.sessions, func(s usage.Session) bool { _, seen := h.repositories[s.Directory]; return !seen }) {
		return
	}
	found, err := source.Repositories(ctx, h.sessions)
	if err != nil {
		h.problems = append(h.problems, "Worktrees are not grouped: "+err.Error())
	}
	h.repositories = map[string]string{}
	for _, session := range h.sessions {
		h.repositories[session.Directory] = found[session.Directory]
	}
}
