package page

import (
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

func keyTable(r *litellm.Report) table {
	t := table{
		Title: "Keys", Source: "counter and cap, then ledger · UTC days",
		Columns: []string{"Key", "Counter", "Cap", "Left", "Cycle ledger", "7 days", "Today"},
	}
	for _, key := range r.Keys {
		line := row{Name: key.Name, Cells: counterCells(key)}
		if key.InUse {
			line.Tags = append(line.Tags, "in use")
		}
		if key.Regenerated {
			line.Tags = append(line.Tags, "regenerated")
		}
		if key.Counter == nil {
			line.Tags = append(line.Tags, "ledger")
		} else if key.State != litellm.KeyLive {
			line.Tags = append(line.Tags, string(key.State))
		}
		if key.Ledger == nil {
			line.Cells = append(line.Cells, slices.Repeat([]cell{unknown("no ledger")}, 3)...)
		} else {
			line.Cells = append(line.Cells, money(key.Ledger.Cycle), money(key.Ledger.Week), money(key.Ledger.Today))
		}
		t.Rows = append(t.Rows, line)
	}
	return t
}

func counterCells(key litellm.Key) []cell {
	b := key.Counter
	if b == nil {
		return slices.Repeat([]cell{unknown(string(key.State))}, 3)
	}
	counter := money(b.Spend)
	switch {
	case b.Duration == "":
		counter.Detail = "all time"
	case b.Overdue:
		counter.Detail = "reset overdue"
	case b.Start.IsZero():
		counter.Detail = "every " + b.Duration
	default:
		counter.Detail = "since " + b.Start.Format("Jan 2")
	}
	switch {
	case b.Cap == nil && b.OtherCaps != "":
		return []cell{counter, unknown(b.OtherCaps), unknown("no single cap")}
	case b.Cap == nil:
		return []cell{counter, unknown("no cap"), unknown("no cap")}
	}
	left := money(*b.Cap - b.Spend)
	if b.Over() {
		left.Detail, left.Alarm = "over budget", true
	}
	return []cell{counter, money(*b.Cap), left}
}

func modelTable(ledger *litellm.Ledger, colours palette) table {
	t := table{Title: "Models", Source: ledgerCycle, Columns: []string{"Model", "Spend", "Share", "Requests"}}
	for _, model := range ledger.Models {
		t.Rows = append(t.Rows, row{
			Name: modelName(model.Model), Colour: colours.colour(model.Model),
			Cells: []cell{money(model.Spend), shareOf(model.Spend, ledger.Cycle), requests(model.Usage)},
		})
	}
	return t
}

func tokenTable(ledger *litellm.Ledger) table {
	t := table{
		Title: "Tokens", Source: ledgerCycle + " · the prompt includes the cache",
		Columns: []string{"Model", "Prompt", "Cache read", "Cache write", "Completion", "Cache hit"},
	}
	add := func(name string, u litellm.Usage, marked bool) {
		if u.PromptTokens+u.CompletionTokens > 0 {
			t.Rows = append(t.Rows, row{Name: name, Marked: marked, Cells: []cell{
				tokens(u.PromptTokens), tokens(u.CacheReadTokens), tokens(u.CacheWriteTokens), tokens(u.CompletionTokens), cacheHit(u),
			}})
		}
	}
	for _, model := range ledger.Models {
		add(modelName(model.Model), model.Usage, false)
	}
	if len(t.Rows) > 1 {
		add("All", ledger.Usage, true)
	}
	return t
}

func monthTable(r *litellm.Report) table {
	t := table{Title: "Months", Source: ledgerDays, Columns: []string{"Month", "Spend", "Requests", "Cache hit"}}
	var total litellm.Usage
	for i, month := range r.Months {
		line := row{Name: reformat(month.Month, "2006-01", "January 2006"), Cells: []cell{money(month.Spend), requests(month.Usage), cacheHit(month.Usage)}}
		if month.From != "" {
			line.Tags = append(line.Tags, "from "+shortDay(month.From))
		}
		if i == 0 {
			line.Tags = append(line.Tags, "so far")
		}
		t.Rows = append(t.Rows, line)
		total.Add(month.Usage)
	}
	if len(t.Rows) > 1 {
		t.Rows = append(t.Rows, row{Name: "These months", Marked: true, Cells: []cell{money(total.Spend), requests(total), cacheHit(total)}})
	}
	return t
}

func memberTable(r *litellm.Report) table {
	t := table{Title: "Members", Source: ledgerCycle, Columns: []string{"Member", "Spend", "Share", "7 days", "Today", "Requests", "Last use"}}
	for _, member := range r.Members {
		spend, last := money(member.Cycle), cell{Text: shortDay(member.LastDay)}
		if member.LastDay == "" {
			last = unknown("none lately")
		}
		line := row{Name: member.Name, Detail: firstFew(member.Keys), Marked: member.You}
		if member.You {
			line.Tags = append(line.Tags, "you")
		}
		if member.ID == nil {
			line.Tags, line.Detail = append(line.Tags, "no known owner"), ""
		}
		if len(member.GuessedKeys) > 0 {
			line.Tags = append(line.Tags, "guess: "+firstFew(member.GuessedKeys))
			spend.Detail = humanize.USD(member.Guessed) + " guessed"
		}
		line.Cells = []cell{spend, shareOf(member.Cycle, r.Team.Ledger.Cycle), money(member.Week), money(member.Today), number(member.Requests), last}
		t.Rows = append(t.Rows, line)
	}
	return t
}

func firstFew(names []string) string {
	const shown = 6
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and " + humanize.Count(int64(len(names)-shown)) + " more"
	}
	return strings.Join(names, ", ")
}

func requests(u litellm.Usage) cell {
	all := number(u.Requests)
	if u.FailedRequests > 0 {
		all.Detail = humanize.Count(u.FailedRequests) + " failed"
	}
	return all
}

func cacheHit(u litellm.Usage) cell {
	if rate := u.CacheHitRate(); rate != nil {
		return cell{Text: humanize.Percent(*rate)}
	}
	return unknown("no tokens")
}
