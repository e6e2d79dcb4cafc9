package usage

import (
	"cmp"
	"slices"
	"time"
)

// BlockLength is the window that a subscription's shorter limit is counted in.
const BlockLength = 5 * time.Hour

// A Block opens at a call's time, rounded down to the UTC hour, and holds the calls
// up to and including its End. It only estimates the subscription's window, since use on
// another machine opens one too.
type Block struct {
	Start, End time.Time
	Summary
}

// Blocks divides the calls into blocks of a length, which is at least an hour, oldest first.
func (h History) Blocks(length time.Duration) []Block {
	// Each session is in order already, so they are merged a block at a time, which is far quicker than sorting the calls.
	type start struct {
		at      int64 // in milliseconds; a time, behind its pointer, would take the sort four times as long
		session int
	}
	waiting := make([]start, 0, len(h))
	for i := range h {
		if calls := h[i].Calls; len(calls) > 0 {
			waiting = append(waiting, start{calls[0].Time.UnixMilli(), i})
		}
	}
	slices.SortFunc(waiting, func(a, b start) int { return cmp.Compare(a.at, b.at) })

	var blocks []Block
	var begun [][]Call
	for len(waiting)+len(begun) > 0 {
		if len(waiting) > 0 { // the next may be the first of this block
			begun, waiting = append(begun, h[waiting[0].session].Calls), waiting[1:]
		}
		first := slices.MinFunc(begun, func(a, b []Call) int { return a[0].Time.Compare(b[0].Time) })[0].Time
		block := Block{Start: first.UTC().Truncate(time.Hour)}
		block.End = block.Start.Add(max(length, time.Hour))
		for ; len(waiting) > 0 && waiting[0].at <= block.End.UnixMilli(); waiting = waiting[1:] {
			begun = append(begun, h[waiting[0].session].Calls)
		}
		for i, calls := range begun {
			count := firstAt(calls, block.End.Add(1))
			block.add(calls[:count])
			begun[i] = calls[count:]
		}
		begun = slices.DeleteFunc(begun, func(calls []Call) bool { return len(calls) == 0 })
		block.sortModels()
		blocks = append(blocks, block)
	}
	return blocks
}

// ActiveBlock is the block of [BlockLength] that is open at now. Where blocks begin
// depends on all calls since the last silence of that length, so h must reach back to one.
func (h History) ActiveBlock(now time.Time) (Block, bool) {
	for _, block := range slices.Backward(h.Blocks(BlockLength)) {
		if block.Active(now) {
			return block, true
		}
	}
	return Block{}, false
}

// BlockUntil is the block that ends at a known time, such as the reset that Claude Code reports for a subscription.
func (h History) BlockUntil(end time.Time) Block {
	start := end.Add(-BlockLength)
	return Block{Start: start, End: end, Summary: h.Between(start, end).Summary()}
}

// Active is whether the block is open at now.
func (b Block) Active(now time.Time) bool { return !now.Before(b.Start) && now.Before(b.End) }

// A Rate is a pace of spending.
type Rate struct {
	USDPerHour      float64
	TokensPerMinute float64
	// FreshTokensPerMinute counts input and output only. Cache reads dwarf them and cost little.
	FreshTokensPerMinute float64
}

// Rate is the pace from the first call to the last. It is false if they came at the same time.
func (s Summary) Rate() (Rate, bool) {
	span := s.Last.Sub(s.First)
	if span <= 0 {
		return Rate{}, false
	}
	return Rate{s.USD / span.Hours(), float64(s.Total()) / span.Minutes(), float64(s.Input+s.Output) / span.Minutes()}, true
}

// HasSteadyRate is whether the calls span five minutes. Over less, [Summary.Rate]
// turns a few cents into thousands of dollars an hour.
func (s Summary) HasSteadyRate() bool { return s.Last.Sub(s.First) >= 5*time.Minute }

// Projection is what the block will hold at its end, if its pace goes on from now.
// It is false if the block is not active or has no pace yet.
func (b Block) Projection(now time.Time) (tokens int64, usd float64, ok bool) {
	rate, ok := b.Rate()
	if !ok || !b.Active(now) {
		return 0, 0, false
	}
	left := b.End.Sub(now).Round(time.Minute)
	return b.Total() + int64(rate.TokensPerMinute*left.Minutes()+0.5), b.USD + rate.USDPerHour*left.Hours(), true
}
