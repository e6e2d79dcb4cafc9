package burst

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
)

// fewestTracked is how many requests the check of Burst's prediction needs to mean anything.
const fewestTracked = 200

// A period is the last days days. Its figures are the sums over its entries.
type period struct {
	days    int
	entries []gjson.Result
}

func (p period) sum(path string) (total float64) {
	for _, entry := range p.entries {
		total += entry.Get(path).Float()
	}
	return total
}

// readSavings words Burst's own figures for what it saved, across all sessions.
func readSavings(figures gjson.Result, session string, now time.Time) (tables []gateway.Table) {
	compaction, overflow, strategies := figures.Get("compaction_stats"), figures.Get("overflow_stats"), figures.Get("compaction_strategies")
	// periods are Burst's window and, where that is longer, the last 7 days.
	periods := func(stats gjson.Result) []period {
		whole, week := period{cmp.Or(int(figures.Get("window_days").Int()), 7), []gjson.Result{stats}}, period{days: 7}
		if whole.days <= week.days || !compaction.Get("daily").IsArray() {
			return []period{whole}
		}
		for back := range week.days {
			week.entries = append(week.entries, stats.Get(fmt.Sprintf(`daily.#(date==%q)`, now.AddDate(0, 0, -back).Format(time.DateOnly))))
		}
		return []period{whole, week}
	}
	if compaction.Get("compactions").Int() > 0 {
		tables = append(tables, compactionTable(compaction, periods(compaction), session))
		if strategies.Get("default.usd").Float() > 0 {
			tables = append(tables, strategyTables(strategies, periods(strategies), now)...)
		}
	}
	if overflow.Get("requests").Int() > 0 {
		tables = append(tables, overflowTable(overflow, periods(overflow)))
	}
	return tables
}

func compactionTable(stats gjson.Result, periods []period, session string) gateway.Table {
	t := newTable("Compaction", "compactions", "not sent again", "summaries", "cache rewrites", "net saving", "for each")
	for _, p := range periods {
		compactions, net, each := p.sum("compactions"), p.sum("net_usd"), ui.Unknown
		if compactions > 0 {
			each = amount(net / compactions)
		}
		addColumn(&t, p, count(compactions), amount(p.sum("saved_usd")), amount(-p.sum("summary_usd")), amount(-p.sum("rewrite_usd")), saving(net), each)
		t.Net = append(t.Net, gateway.Saving{Days: p.days, USD: net})
	}
	tokens := func(path string) string { return humanize.Tokens(stats.Get(path).Int()) }
	t.Facts = []ui.Line{ui.Figure("", ui.Plain, tokens("tokens_not_resent"), " tokens saved")}
	if stats.Get("largest_before").Int() > 0 {
		t.Facts = append(t.Facts, ui.Figure("largest drop ", ui.Plain, tokens("largest_before")+" → "+tokens("largest_after"), ""))
	}
	// There is an entry for each session and model.
	own := slices.DeleteFunc(stats.Get("sessions").Array(), func(entry gjson.Result) bool { return entry.Get("session").String() != session })
	if len(own) > 0 {
		t.Facts = append(t.Facts, ui.Figure("this session ", ui.Current, humanize.USD(period{entries: own}.sum("net_usd")), ""))
	}
	return t
}

// strategyTables give the context cost of the same requests: under Claude Code alone, under one fixed limit, and as they were.
func strategyTables(stats gjson.Result, periods []period, now time.Time) []gateway.Table {
	labels := []string{"Claude Code alone", "fixed at " + humanize.Tokens(stats.Get("fixed_at").Int()), "Burst", "saving"}
	costs := func(p period) []ui.Line {
		alone, actual := p.sum("default.usd"), p.sum("actual.usd")
		return []ui.Line{amount(alone), amount(p.sum("fixed.usd")), amount(actual), saving(alone - actual)}
	}
	t := newTable("Context cost", labels...)
	for _, p := range periods {
		addColumn(&t, p, costs(p)...)
	}
	track := stats.Get("track")
	if track.Get("requests").Int() < fewestTracked {
		return []gateway.Table{t}
	}
	since := newTable("Since "+track.Get("since").Time().In(now.Location()).Format("2 Jan"), append(labels, "Burst, as predicted")...)
	for i, cell := range append(costs(period{entries: []gjson.Result{track}}), amount(track.Get("planned.usd").Float())) {
		since.Rows[i+1] = append(since.Rows[i+1], cell)
	}
	return []gateway.Table{t, since}
}

func overflowTable(stats gjson.Result, periods []period) gateway.Table {
	t := newTable("Overflow", "requests", "at Anthropic's price", "secondary charged", "net saving")
	if all, priced := stats.Get("requests").Int(), stats.Get("priced"); priced.Exists() && priced.Int() < all {
		t.Note = fmt.Sprintf("Burst has no price for %d of the %d.", all-priced.Int(), all)
	}
	for _, p := range periods {
		requests, list, paid := p.sum("requests"), p.sum("list_usd"), p.sum("paid_usd")
		cells, net := []ui.Line{count(requests), amount(list), amount(-paid), saving(list - paid)}, gateway.Saving{Days: p.days, USD: list - paid}
		if t.Note != "" && requests > 0 && list == 0 {
			cells, net = []ui.Line{count(requests), ui.Unknown, ui.Unknown, ui.Unknown}, gateway.Saving{}
		}
		addColumn(&t, p, cells...)
		t.Net = append(t.Net, net)
	}
	return t
}

func newTable(title string, labels ...string) gateway.Table {
	rows := [][]ui.Line{{ui.Bold(ui.Plain, title)}}
	for _, label := range labels {
		rows = append(rows, []ui.Line{ui.Text(ui.Dim, label)})
	}
	return gateway.Table{Rows: rows}
}

func addColumn(t *gateway.Table, p period, cells ...ui.Line) {
	for i, cell := range slices.Insert(cells, 0, ui.Text(ui.Dim, fmt.Sprintf("%d days", p.days))) {
		t.Rows[i] = append(t.Rows[i], cell.Right(max(cell.Width(), 8)))
	}
}

func count(n float64) ui.Line { return ui.Text(ui.Plain, fmt.Sprintf("%.0f", n)) }

func amount(usd float64) ui.Line { return ui.Text(ui.Plain, humanize.USD(usd)) }

func saving(usd float64) ui.Line {
	if usd < 0 {
		return ui.Text(ui.High, humanize.USD(usd))
	}
	return ui.Text(ui.Normal, humanize.USD(usd))
}
