package usage

import (
	"cmp"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// Totals are a sum of calls.
type Totals struct {
	transcript.Tokens
	USD   float64 // leaves out the Unpriced calls
	Calls int
	// Unpriced counts the calls whose model has no known price.
	Unpriced int
	// Partial counts the calls for which more was billed than is recorded.
	Partial int
}

// AtLeast is whether the real cost is higher than USD.
func (t Totals) AtLeast() bool { return t.Unpriced > 0 || t.Partial > 0 }

// PartialReason says why a sum with so many Partial calls is a lower bound, in words fit to show.
func PartialReason(calls int) string {
	return "for " + humanize.Plural(calls, "call") + ", the log lacks the real count of output tokens, a refused prompt or the cache writes"
}

func (t *Totals) add(c *Call) {
	t.Add(c.Tokens)
	t.USD += c.USD
	count := 1 + int(c.more)
	t.Calls += count
	if c.Unpriced {
		t.Unpriced += count
	}
	if c.Partial {
		t.Partial += count
	}
}

func (t *Totals) merge(other Totals) {
	t.Add(other.Tokens)
	t.USD += other.USD
	t.Calls += other.Calls
	t.Unpriced += other.Unpriced
	t.Partial += other.Partial
}

// ModelTotals are one line of a breakdown.
type ModelTotals struct {
	Model  string
	Fast   bool
	Hidden bool // known only from Claude Code's own total
	Totals
}

// A Summary is totals with their breakdown.
type Summary struct {
	Totals
	Models      []ModelTotals // most expensive first
	First, Last time.Time
}

// UnpricedModels are the models that USD leaves out, sorted.
func (s Summary) UnpricedModels() []string {
	var ids []string
	for _, m := range s.Models {
		if m.Unpriced > 0 {
			ids = append(ids, m.Model)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// ByModel is Models with one line for each model, whether its calls were fast, hidden or neither.
func (s Summary) ByModel() []ModelTotals {
	var merged Summary
	for _, line := range s.Models {
		merged.addLine(ModelTotals{Model: line.Model, Totals: line.Totals})
	}
	merged.sortModels()
	return merged.Models
}

// Named is s with each model under the name that a function gives it, so that all its spellings share their lines.
func (s Summary) Named(name func(model string) string) Summary {
	named := Summary{First: s.First, Last: s.Last}
	for _, line := range s.Models {
		line.Model = name(line.Model)
		named.addLine(line)
	}
	named.sortModels()
	return named
}

func (s *Summary) add(calls []Call) {
	if len(calls) == 0 {
		return
	}
	s.cover(calls[0].Time, calls[len(calls)-1].Time)
	var run ModelTotals // neighbouring calls mostly share their line
	for i := range calls {
		c := &calls[i]
		if hidden := c.Source == transcript.Hidden; !run.isLine(c.Model, c.Fast, hidden) {
			s.addLine(run)
			run = ModelTotals{Model: c.Model, Fast: c.Fast, Hidden: hidden}
		}
		run.add(c)
	}
	s.addLine(run)
}

// Merge adds another summary to s.
func (s *Summary) Merge(other Summary) {
	if other.Calls == 0 {
		return
	}
	s.cover(other.First, other.Last)
	for _, line := range other.Models {
		s.addLine(line)
	}
	s.sortModels()
}

func (s *Summary) cover(first, last time.Time) {
	if s.First.IsZero() || first.Before(s.First) {
		s.First = first
	}
	if last.After(s.Last) {
		s.Last = last
	}
}

func (m *ModelTotals) isLine(model string, fast, hidden bool) bool {
	return m.Model == model && m.Fast == fast && m.Hidden == hidden
}

func (s *Summary) addLine(line ModelTotals) {
	if line.Calls == 0 {
		return
	}
	s.Totals.merge(line.Totals)
	for i := range s.Models {
		if s.Models[i].isLine(line.Model, line.Fast, line.Hidden) {
			s.Models[i].merge(line.Totals)
			return
		}
	}
	s.Models = append(s.Models, line)
}

func (s *Summary) sortModels() {
	slices.SortStableFunc(s.Models, func(a, b ModelTotals) int {
		return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(a.Model, b.Model))
	})
}

// Summary sums every call.
func (h History) Summary() (sum Summary) {
	for _, s := range h {
		sum.add(s.Calls)
	}
	sum.sortModels()
	return sum
}

// Summary sums the session's calls.
func (s Session) Summary() Summary { return History{s}.Summary() }

// ByAgent divides h by the agents' names. The parts may share their sessions with it.
func (h History) ByAgent() map[string]History {
	parts := map[string]History{}
	for len(h) > 0 {
		agent, count := h[0].Agent, 1
		for count < len(h) && h[count].Agent == agent {
			count++
		}
		if parts[agent] == nil { // a ledger gives them side by side, and then nothing is copied
			parts[agent] = h[:count:count]
		} else {
			parts[agent] = append(parts[agent], h[:count]...)
		}
		h = h[count:]
	}
	return parts
}

// A Project is the sessions of one repository or directory.
type Project struct {
	Path     string // the Folder, for sessions whose directory is unknown
	Sessions History
	Summary
}

// Projects sums by directory, most expensive first. A directory that is a key of
// repositories counts for its value, which folds worktrees together; it may be nil.
func (h History) Projects(repositories map[string]string) []Project {
	byPath := map[string]History{}
	for _, s := range h {
		path := cmp.Or(repositories[s.Directory], s.Directory, s.Folder)
		byPath[path] = append(byPath[path], s)
	}
	projects := make([]Project, 0, len(byPath))
	for path, sessions := range byPath {
		projects = append(projects, Project{path, sessions, sessions.Summary()})
	}
	slices.SortFunc(projects, func(a, b Project) int { return cmp.Or(cmp.Compare(b.USD, a.USD), cmp.Compare(a.Path, b.Path)) })
	return projects
}
