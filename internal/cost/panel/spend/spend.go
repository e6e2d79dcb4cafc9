// Package spend reads the figures that the panel draws and the alerts judge,
// so that the two cannot disagree.
package spend

import (
	"context"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// secondaryMark ends the model of a call that the gateway sent to its secondary provider.
const secondaryMark = "*"

// A Reader is the ledger, corrected by a gateway's log where there is one.
type Reader struct {
	*source.Source
	Gateway gateway.Gateway // nil without one
}

// Open fails only for a models.json that the user has to correct.
func Open(s *settings.Settings) (*Reader, error) {
	src, err := source.Open(s)
	return &Reader{src, FindGateway(s)}, err
}

// Read leaves a call that the secondary provider served in its place, at no
// cost: its row names a model of Anthropic's, whose price was never charged.
func (r *Reader) Read(ctx context.Context, q ledger.Query) (*source.Usage, error) {
	read, err := r.Source.Read(ctx, q)
	if err != nil || r.Gateway == nil {
		return read, err
	}
	r.Gateway.Refresh()
	for session, call := range read.Calls() {
		if model, ok := r.Gateway.Secondary(session.ID, call.Time, call.Output); ok && call.Source != transcript.Hidden {
			call.Model, call.USD, call.Unpriced = model+secondaryMark, 0, false
		}
	}
	return read, nil
}

// IsSecondary reports whether model is that of a call left out of the totals.
func IsSecondary(model string) bool { return strings.HasSuffix(model, secondaryMark) }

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
