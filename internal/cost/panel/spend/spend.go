// Package spend reads the figures that the panel draws and the alerts judge,
// so that the two cannot disagree.
package spend

import (
	"context"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/burst"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// secondaryMark ends the model of a call that Burst sent to its secondary provider.
const secondaryMark = "*"

// A Reader is the ledger, corrected by Claude Burst's log where there is one.
type Reader struct {
	*source.Source
	Burst *burst.Log // nil without Burst
}

// Open fails only for a models.json that the user has to correct.
func Open(s *settings.Settings) (*Reader, error) {
	source, err := source.Open(s)
	if err != nil {
		return nil, err
	}
	r := &Reader{Source: source}
	if dir, isInstalled := burst.Dir(s.Home()); isInstalled {
		r.Burst = burst.NewLog(dir, state.For(s).BurstCheckpoint())
	}
	return r, nil
}

// Read leaves a call that the secondary provider served in its place, at no
// cost: its row names a model of Anthropic's, whose price was never charged.
func (r *Reader) Read(ctx context.Context, q ledger.Query) (*source.Usage, error) {
	read, err := r.Source.Read(ctx, q)
	if err != nil || r.Burst == nil {
		return read, err
	}
	r.Burst.Refresh()
	for session, call := range read.Calls() {
		if model, ok := r.Burst.Secondary(session.ID, call.Time, call.Output); ok && call.Source != transcript.Hidden {
			call.Model, call.USD, call.Unpriced = model+secondaryMark, 0, false
		}
	}
	return read, nil
}

// IsSecondary reports whether model is that of a call left out of the totals.
func IsSecondary(model string) bool { return strings.HasSuffix(model, secondaryMark) }

// CompactionAfter finds a compaction that has made the context of the session's latest turn out of date.
func CompactionAfter(session usage.Session, latest usage.Turn) (transcript.Compaction, bool) {
	if n := len(session.Compactions); n > 0 && session.Compactions[n-1].Time.After(latest.Time) {
		return session.Compactions[n-1], true
	}
	return transcript.Compaction{}, false
}

// Unrecorded is how far Claude Code's own count for a running session is above its transcripts': calls that
// leave no row, such as compactions, are written down only at exit. It is 0 when that is slight or cannot be told.
func Unrecorded(session usage.Session, countedUSD float64) float64 {
	sum := session.Summary()
	hasSecondary := slices.ContainsFunc(sum.Models, func(m usage.ModelTotals) bool { return IsSecondary(m.Model) })
	if gap := countedUSD - sum.USD; gap >= max(0.05, sum.USD/50) && sum.Unpriced == 0 && !hasSecondary {
		return gap
	}
	return 0
}
