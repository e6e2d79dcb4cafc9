package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// A reply is expensive from this multiple of the session's median, and very expensive from twice that.
const expensiveMultiple = 2

type replyJSON struct {
	Number   int     `json:"turn"`
	Time     string  `json:"timestamp"`
	Model    string  `json:"model"`
	Context  int64   `json:"contextTokens"`
	Growth   int64   `json:"growthTokens"`
	CacheHit float64 `json:"cacheHit"`
	countersJSON
	Cost      float64      `json:"cost"`
	Unpriced  bool         `json:"missingPricing,omitempty"`
	Partial   bool         `json:"partlyRecorded,omitempty"`
	Compacted bool         `json:"compacted"`
	Expensive bool         `json:"dear"`
	Reason    usage.Reason `json:"reason,omitempty"`
}

// Replies lists the replies of a session's main conversation, and says why some were expensive.
func Replies(s usage.Session, o Options) Report {
	replies := s.Turns()
	median := usage.MedianUSD(replies)
	replies = ordered(o, slices.DeleteFunc(replies, func(t usage.Turn) bool { return !o.covers(t.Time) }))
	total := usage.History{s}.Between(o.From, o.To).Summary()
	rows := make([]replyJSON, len(replies))
	for i, t := range replies {
		expensive := median > 0 && t.USD >= expensiveMultiple*median
		rows[i] = replyJSON{t.Number, isoTime(t.Time), modelName(t.Model, t.Fast), t.Context, t.Growth, t.CacheHit(),
			countersOf(t.Tokens), t.USD, t.Unpriced, t.Partial, t.Compacted, expensive, t.Reason}
		if expensive && t.Reason == "" {
			rows[i].Reason = largestPart(t, o)
		}
	}
	return Report{
		JSON:     map[string]any{"sessionId": s.ID, "agent": s.Agent, "directory": s.Directory, "turns": rows, "totals": totalsOf(total)},
		Unpriced: total.UnpricedModels(),
		Partial:  total.Partial,
		Table: func() *Table {
			table := &Table{title: "Replies of session " + s.ID + " in " + o.pathCell(s.Directory).text, columns: []column{
				{name: "Reply", csvName: "Turn"}, {name: "Time", left: true, expendable: 3}, {name: "Model", left: true, shrinks: true, expendable: 5},
				{name: "Context"}, {name: "Growth", expendable: 1}, {name: "Cached", expendable: 2}, {name: "Output", expendable: 4},
				{name: "Cost", money: true}, {name: "Why", left: true, shrinks: true}}}
			table.ifEmpty = o.nothing("replies of its main conversation")
			var inReplies float64
			for i, t := range replies {
				table.rows = append(table.rows, replyRow(t, rows[i], median, o))
				inReplies += t.USD
			}
			whole := s.Summary()
			note := "The session cost " + humanize.Cost(whole.USD, whole.AtLeast())
			if total.Calls < whole.Calls {
				note += " in all, and " + humanize.Cost(total.USD, total.AtLeast()) + " on these days"
			}
			if rest := total.USD - inReplies; rest > 1e-6 {
				note += fmt.Sprintf(", of which %s was for subagents, compaction and hidden calls", humanize.USD(rest))
			}
			table.notes = []string{fmt.Sprintf("%s. Its median reply cost %s.", note, fineCostCell(median, median == 0).text)}
			return table
		},
	}
}

// largestPart explains an expensive reply in which nothing stands out, by where most of its money went.
func largestPart(t usage.Turn, o Options) usage.Reason {
	share := func(part transcript.Tokens) float64 {
		usd, _ := t.Cost(o.Prices, part, t.Time)
		return usd
	}
	read, output := share(transcript.Tokens{CacheRead: t.CacheRead}), share(transcript.Tokens{Output: t.Output})
	switch fresh := t.USD - read - output; max(read, output, fresh) {
	case read:
		return "large context"
	case output:
		return usage.LongReply
	}
	return usage.AddedContext
}

func replyRow(t usage.Turn, facts replyJSON, median float64, o Options) row {
	at := cell{text: o.local(t.Time, "Jan 02 15:04"), short: o.local(t.Time, "15:04"), value: o.local(t.Time, time.DateTime)}
	growth := countCell(t.Growth)
	if t.Growth > 0 {
		growth.text, growth.short = "+"+growth.text, "+"+growth.short
	}
	hit := numberCell(humanize.WholePercent(t.CacheHit()), t.CacheHit())
	why, tone := cell{}, ui.Plain
	switch {
	case facts.Expensive:
		why, tone = textCell(string(facts.Reason)), ui.Grade(t.USD/median, expensiveMultiple, 2*expensiveMultiple)
	case t.Compacted:
		why, tone = textCell("compacted"), ui.Current
	}
	return row{bar: t.USD, tokens: t.Context, tone: tone, cells: []cell{
		countCell(int64(t.Number)), at, {text: o.Prices.Name(t.Model), value: facts.Model},
		countCell(t.Context), growth, hit, countCell(t.Output), fineCostCell(t.USD, t.Unpriced || t.Partial), why}}
}
