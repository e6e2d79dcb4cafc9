package report

import (
	"context"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	// statusPatience bounds one run's share of a first read. The next run goes on from there.
	statusPatience = 2 * time.Second
	// statusLookback is how much history a status line usually needs.
	statusLookback = 4 * 24 * time.Hour
)

// Read gives s its prices and as much history as its line needs, and tells how the read went.
func (s *Status) Read(ctx context.Context, src *source.Source) (ledger.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, statusPatience)
	defer cancel()
	since := s.Now.Add(-statusLookback)
	read, err := src.Read(ctx, ledger.Query{Since: since, Session: s.Session})
	if err != nil {
		return ledger.Status{}, err
	}
	first := read.Status
	if _, known := limits.Find(s.Limits, limits.FiveHours); !known && !read.Incomplete && !hasSilence(read.History, since) {
		// After a problem, the store may lack what was just read.
		if read, err = src.Read(ctx, ledger.Query{Stored: len(first.Problems) == 0}); err != nil {
			return ledger.Status{}, err
		}
	}
	s.History, s.Incomplete, s.Troubled, s.Prices = read.History, read.Incomplete, len(first.Problems) > 0, src.Prices
	return first, nil
}

// hasSilence is whether the calls from since tell where the active block began:
// blocks follow one from another back to the last silence longer than one.
func hasSilence(h usage.History, since time.Time) bool {
	blocks := h.Between(since, time.Time{}).Blocks(usage.BlockLength)
	for _, block := range blocks {
		if block.First.Sub(since) > usage.BlockLength {
			return true
		}
		since = block.Last
	}
	return len(blocks) == 0
}
