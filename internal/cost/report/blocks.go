package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// BlockOptions choose the blocks to show.
type BlockOptions struct {
	Length     time.Duration
	OnlyActive bool
	OnlyRecent bool
	// TokenLimit is what the active block's projection is held against: 0 for none, or [LargestBlock].
	TokenLimit int64
}

// LargestBlock as a limit stands for the tokens of the largest finished block.
const LargestBlock = -1

const (
	recent      = 3 * 24 * time.Hour
	warnPercent = 80
)

type blockJSON struct {
	ID        string  `json:"id"`
	Start     string  `json:"startTime"`
	End       string  `json:"endTime"`
	ActualEnd *string `json:"actualEndTime"`
	Active    bool    `json:"isActive"`
	Gap       bool    `json:"isGap"`
	Entries   int     `json:"entries"`
	Counts    struct {
		Input      int64 `json:"inputTokens"`
		Output     int64 `json:"outputTokens"`
		CacheWrite int64 `json:"cacheCreationInputTokens"`
		CacheRead  int64 `json:"cacheReadInputTokens"`
	} `json:"tokenCounts"`
	Tokens     int64           `json:"totalTokens"`
	Cost       float64         `json:"costUSD"`
	Models     []string        `json:"models"`
	Unpriced   []string        `json:"unpricedModels,omitempty"`
	Partial    int             `json:"partlyRecordedCalls,omitempty"`
	Rate       *rateJSON       `json:"burnRate"`
	Projection *projectionJSON `json:"projection"`
	Limit      *limitJSON      `json:"tokenLimitStatus,omitempty"`
}

type rateJSON struct {
	Tokens      float64 `json:"tokensPerMinute"`
	FreshTokens float64 `json:"tokensPerMinuteForIndicator"`
	Cost        float64 `json:"costPerHour"`
}

type projectionJSON struct {
	Tokens  int64   `json:"totalTokens"`
	Cost    float64 `json:"totalCost"`
	Minutes float64 `json:"remainingMinutes"`
}

type limitJSON struct {
	Limit     int64   `json:"limit"`
	Projected int64   `json:"projectedUsage"`
	Percent   float64 `json:"percentUsed"`
	Status    string  `json:"status"`
}

// Blocks lists the billing blocks that start within the dates, and the gaps
// between them. h must hold all history, as each block depends on the one before.
func Blocks(h usage.History, o Options, b BlockOptions) Report {
	blocks := withGaps(h.Blocks(b.Length), b.Length)
	blocks = slices.DeleteFunc(blocks, func(block usage.Block) bool {
		return !o.covers(block.Start) || b.OnlyRecent && o.Now.Sub(block.Start) > recent && !block.Active(o.Now)
	})
	if b.TokenLimit == LargestBlock {
		for _, block := range blocks {
			if !block.Active(o.Now) {
				b.TokenLimit = max(b.TokenLimit, block.Total())
			}
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block usage.Block) bool { return b.OnlyActive && (isGap(block) || !block.Active(o.Now)) })

	rows := make([]blockJSON, len(blocks))
	var total usage.Summary
	for i, block := range blocks {
		rows[i] = blockOf(block, o.Now, b.TokenLimit)
		total.Merge(block.Summary)
	}
	// As in ccusage, a block whose start is rounded down can come before the gap that it ends. The table keeps the gap first.
	slices.SortStableFunc(rows, func(a, b blockJSON) int { return cmp.Compare(a.Start, b.Start) })
	blocks = ordered(o, blocks)
	return Report{
		JSON:     map[string]any{"blocks": ordered(o, rows)},
		Unpriced: total.UnpricedModels(),
		Partial:  total.Partial,
		Table: func() *Table {
			title := fmt.Sprintf("Claude Code, by %g-hour block, at API rates", b.Length.Hours())
			t := newSummaryTable(o, title, column{name: "Start", left: true}, column{name: "Calls", expendable: 2})
			if b.OnlyActive {
				t.ifEmpty = o.nothing("active block")
			} else if b.OnlyRecent {
				t.ifEmpty = o.nothing("calls of the last three days")
			}
			for _, block := range blocks {
				addBlock(t, block, blockOf(block, o.Now, b.TokenLimit))
			}
			return t.finish(total)
		},
	}
}

// withGaps puts a block without calls wherever there was a silence longer than length.
func withGaps(blocks []usage.Block, length time.Duration) (all []usage.Block) {
	for i, block := range blocks {
		if i > 0 && block.First.Sub(blocks[i-1].Last) > length {
			all = append(all, usage.Block{Start: blocks[i-1].Last.Add(length), End: block.First})
		}
		all = append(all, block)
	}
	return all
}

func isGap(b usage.Block) bool { return b.Calls == 0 }

func blockOf(b usage.Block, now time.Time, limit int64) blockJSON {
	out := blockJSON{ID: isoTime(b.Start), Start: isoTime(b.Start), End: isoTime(b.End), Gap: isGap(b), Entries: b.Calls,
		Tokens: b.Total(), Cost: b.USD, Models: modelsUsed(b.Summary), Unpriced: b.UnpricedModels(), Partial: b.Partial}
	out.Counts.Input, out.Counts.Output, out.Counts.CacheWrite, out.Counts.CacheRead = b.Input, b.Output, b.CacheWrite(), b.CacheRead
	if out.Gap {
		out.ID = "gap-" + out.ID
		return out
	}
	out.ActualEnd, out.Active = new(isoTime(b.Last)), b.Active(now)
	tokens, usd, ok := b.Projection(now)
	if !ok {
		return out
	}
	rate, _ := b.Rate()
	out.Rate = &rateJSON{rate.TokensPerMinute, rate.FreshTokensPerMinute, rate.USDPerHour}
	out.Projection = &projectionJSON{tokens, math.Round(usd*100) / 100, math.Round(b.End.Sub(now).Minutes())}
	if limit > 0 {
		out.Limit = &limitJSON{limit, tokens, 100 * float64(tokens) / float64(limit), "ok"}
		if out.Limit.Percent > 100 {
			out.Limit.Status = "exceeds"
		} else if out.Limit.Percent > warnPercent {
			out.Limit.Status = "warning"
		}
	}
	return out
}

func addBlock(t summaryTable, b usage.Block, facts blockJSON) {
	if facts.Gap {
		cells := make([]cell, len(t.columns))
		cells[0].text = "  idle " + humanize.Duration(b.End.Sub(b.Start))
		t.rows = append(t.rows, row{cells: cells, tone: ui.Dim, notInCSV: true})
		return
	}
	o, tone := t.options, ui.Plain
	if facts.Active {
		tone = ui.Current
		note := fmt.Sprintf("The active block ends at %s, in %s.", o.local(b.End, "15:04"), humanize.Duration(b.End.Sub(o.Now)))
		t.notes = append(t.notes, note+" "+outlook(b, facts))
	}
	t.add(b.Summary, tone, textCell(o.local(b.Start, minuteFormat)), countCell(int64(b.Calls)))
}

// outlook says where an active block is heading.
func outlook(b usage.Block, facts blockJSON) string {
	if !b.HasSteadyRate() {
		return "Its calls are too close together to tell its pace yet."
	}
	text := fmt.Sprintf("At %s an hour it will reach %s and %s tokens.", humanize.Cost(facts.Rate.Cost, b.AtLeast()),
		humanize.Cost(facts.Projection.Cost, b.AtLeast()), humanize.Tokens(facts.Projection.Tokens))
	if l := facts.Limit; l != nil {
		text += fmt.Sprintf(" That is %.0f%% of the limit of %s.", l.Percent, humanize.Tokens(l.Limit))
	}
	return text
}
