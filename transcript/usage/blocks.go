package usage

import (
	"slices"
	"time"
)

// BlockLength is the window that a subscription's shorter limit is counted in.
const BlockLength = 5 * time.Hour

// A Block opens at a call's time, rounded down to the UTC hour, and holds the calls
// up to and including its End. It only estimates the plan's window, since use on
// another machine opens one too.
type Block struct {
	Start, End time.Time
	Summary
}

// Blocks divides the calls into blocks of a length, oldest first.
func (h History) Blocks(length time.Duration) []Block {
	var times []int64
	for _, c := range h.Calls() {
		times = append(times, c.Time.UnixMilli())
	}
	slices.Sort(times)
	var blocks []Block
	for _, at := range times {
		if len(blocks) == 0 || at > blocks[len(blocks)-1].End.UnixMilli() {
			start := time.UnixMilli(at).UTC().Truncate(time.Hour)
			blocks = append(blocks, Block{Start: start, End: start.Add(max(length, time.Hour))})
		}
	}
	for _, s := range h {
		for calls := s.Calls; len(calls) > 0; {
			i, _ := slices.BinarySearchFunc(blocks, calls[0].Time.Truncate(time.Millisecond), func(b Block, at time.Time) int { return b.End.Compare(at) })
			count := firstAt(calls, blocks[i].End.Truncate(time.Millisecond).Add(time.Millisecond))
			blocks[i].add(calls[:count])
			calls = calls[count:]
		}
	}
	for i := range blocks {
		blocks[i].sortModels()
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
