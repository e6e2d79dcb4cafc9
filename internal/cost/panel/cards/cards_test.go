package cards

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

var now = time.Date(2027, 1, 20, 15, 0, 0, 0, time.UTC)

// reply reads from the cache whatever of its context it does not write.
func reply(ago time.Duration, context, written int64, usd float64) usage.Call {
	return usage.Call{
		Time: now.Add(-ago), Model: "claude-sonnet-5", Source: transcript.Reply, Context: context, USD: usd,
		Tokens: transcript.Tokens{CacheRead: context - written, CacheWrite5m: written, Output: 100},
	}
}

// steady is a reply each minute until now, each adding 2k to the context.
func steady(replies int, finalContext int64) (calls []usage.Call) {
	for left := replies - 1; left >= 0; left-- {
		calls = append(calls, reply(time.Duration(left)*time.Minute, finalContext-2000*int64(left), 2000, 0.1))
	}
	return calls
}

func viewOf(calls ...usage.Call) View {
	return View{
		Now: now, ReadAt: now, Prices: models.Builtin(), SessionID: "session-abcde", ReplyRows: 12, RestartTokens: 400_000,
		History: usage.History{{ID: "session-abcde", Directory: "/src/shop", Calls: calls}},
		Window:  Window{Tokens: 400_000, OfModel: 1_000_000, CompactAt: 367_000},
	}
}

// withPast adds a session at 10:00 on each of the days before today.
func (v View) withPast(days int, directory string, usd float64) View {
	for day := 1; day <= days; day++ {
		call := reply(time.Duration(24*day+5)*time.Hour, 1000, 0, usd)
		v.History = append(v.History, usage.Session{ID: fmt.Sprint(directory, day), Directory: directory, Calls: []usage.Call{call}})
	}
	return v
}

var colourNames = strings.NewReplacer("\x1b[32m", "<green>", "\x1b[33m", "<yellow>", "\x1b[31m", "<red>", "\x1b[35m", "<purple>", "\x1b[36m", "<cyan>", "\x1b[34m", "<blue>")

// want matches patterns against the page, with the name of each colour where it starts. One that begins with "!" must not match.
func want(t *testing.T, v View, patterns ...string) {
	t.Helper()
	page := v.Draw(Arrangement{}, 100)
	text := page.Header(nil).ANSI()
	for _, row := range page.Rows() {
		text += "\n" + row.ANSI()
	}
	text = regexp.MustCompile("\x1b[^m]*m").ReplaceAllString(colourNames.Replace(text), "")
	for _, pattern := range patterns {
		pattern, isUnwanted := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(pattern).MatchString(text) == isUnwanted {
			t.Fatalf("%q (unwanted: %v) in:\n%s", pattern, isUnwanted, text)
		}
	}
}

func TestContextLinesFollowTheWindow(t *testing.T) {
	want(t, viewOf(steady(10, 140_000)...), "<green>35% of 400k", "expensive <yellow>160k", "wasteful <red>280k", "compacts at 367k", "About 10 replies until the context gets expensive")
	want(t, viewOf(steady(10, 160_000)...), "<yellow>40% of 400k", "About 103 replies until compaction", "/compact at the next break")
	want(t, viewOf(steady(10, 280_000)...), "<red>70% of 400k", "/compact now", `<purple>10 .*<purple>280k`, "!Restart")
	want(t, viewOf(steady(10, 400_000)...), "<red>▸ Restart")

	compacted := viewOf(steady(10, 280_000)...)
	compacted.History[0].Compactions = []transcript.Compaction{{Time: now.Add(time.Second), After: 20_000}}
	compacted.Cache = Cache{ExpiresAt: now.Add(time.Hour), Lifetime: time.Hour, Tokens: 280_000}
	want(t, compacted, "<green>5% of 400k", "!/compact now", "writes it anew", "!then costs")
	compacted.Window = Window{}
	want(t, compacted, `window – \(unknown model\)`)
}

func TestColdCacheIsPricedByItsLifetime(t *testing.T) {
	v := viewOf(steady(3, 100_000)...)
	v.Cache = Cache{ExpiresAt: now.Add(time.Hour), Lifetime: time.Hour, Tokens: 100_000}
	want(t, v, `1h cache, <green>warm to 16:00 · then costs \$0\.40`)
	v.Cache = Cache{ExpiresAt: now, Lifetime: 5 * time.Minute, Tokens: 100_000}
	want(t, v, `<yellow>cold since 15:00 · rewriting costs <yellow>\$0\.25`)
}

func TestRepliesThatStandOut(t *testing.T) {
	want(t, viewOf(
		reply(60*time.Minute, 100_000, 100_000, 0.25),
		reply(59*time.Minute, 101_000, 1000, 0.02),
		reply(58*time.Minute, 102_000, 1000, 0.02),
		reply(57*time.Minute, 103_000, 1000, 0.02),
		reply(30*time.Minute, 104_000, 104_000, 0.26),
		reply(29*time.Minute, 30_000, 30_000, 0.03),
		reply(28*time.Minute, 110_000, 1000, 0.02),
	),
		`5 .*<purple>0% +\$0\.26`, `<blue>6 .*<blue>-74k`, "replayed in full: .80k",
		`Reply 5 cost \$0\.26: the cache expired in a 27m pause`, `#5 +\$0\.26 .*\n.*↳ cache expired during a pause`,
		`pauses +\$0\.24 today`, "expired in pauses are 38% of today")
}

// A split of 30% in a terminal of 80 columns has 24.
func TestNarrowReplyTableDropsColumnsAndCutsNoFigure(t *testing.T) {
	v := viewOf(append(steady(1233, 300_000), reply(0, 120_000, 0, 12.34))...)
	wholeRow := regexp.MustCompile(`(?m)^(│ )?1234 .*120k( +-180k)?( +100%)? +\$12\.34( │)?$`)
	for width := 20; width <= 60; width++ {
		var text string
		for _, row := range v.Draw(Arrangement{}, width).Rows() {
			text += row.String() + "\n"
		}
		if !wholeRow.MatchString(text) {
			t.Fatalf("at %d columns:\n%s", width, text)
		}
	}
}

func TestNoFigureIsCutFromThirtyPerCentOfEightyColumns(t *testing.T) {
	v := viewOf(steady(300, 900_000)...).withPast(59, "/src/api", 123)
	v.Cache = Cache{ExpiresAt: now.Add(time.Hour), Lifetime: time.Hour, Tokens: 900_000}
	v.Subscription = limits.Subscription{Name: "Max 20x", MonthlyUSD: 200}
	v.Limits = []limits.Limit{{Kind: limits.FiveHours, Percent: 96, ResetsAt: now.Add(time.Hour)}, {Kind: limits.SevenDays, Percent: 90, ResetsAt: now.Add(50 * time.Hour)}}
	for width := 24; width <= 60; width++ {
		if cut := matching(v.Draw(Arrangement{}, width).Rows(), regexp.MustCompile("…")); len(cut) > 0 {
			t.Errorf("at %d columns: %q", width, cut)
		}
	}
}

func TestUnpricedIsNeverZero(t *testing.T) {
	call := reply(0, 1000, 0, 0)
	call.Model, call.Unpriced = "claude-new-9", true
	want(t, viewOf(call), `– · 1 reply`, "No price for claude-new-9")
	want(t, viewOf(reply(time.Minute, 1000, 0, 2), call), `≥\$2\.00 · 2 replies`)

	v := viewOf(call).withPast(59, "/src/api", 0)
	for _, session := range v.History {
		session.Calls[0].Model, session.Calls[0].Unpriced = call.Model, true
	}
	v.Subscription = limits.Subscription{Name: "Pro", MonthlyUSD: 20}
	want(t, v, `!\$0\.00`, `!0\.0x`, "!NaN", "!too little history")
	want(t, viewOf(call).withPast(9, "/src/api", 5), "heading for – ", `≥\$4\.50 a day worked`)
	want(t, viewOf(reply(time.Minute, 1000, 0, 1), call).withPast(9, "/src/api", 5), `heading for ≥\$1\.00`, "!A quiet day")
}

func TestEveryModelOfTodayIsListed(t *testing.T) {
	calls := steady(6, 20_000)
	for i, model := range []string{"claude-opus-4-6", "claude-opus-5", "claude-opus-5-6", "claude-sonnet-5-6", "claude-new-9"} {
		calls[i].Model = model
	}
	calls[4].USD, calls[4].Unpriced = 0, true
	want(t, viewOf(calls...), `Sonnet 5 \$0\.10`, `Opus 4\.6 \$0\.10`, "New 9 –")
}

func TestPriceOfACompactionIsNoSpike(t *testing.T) {
	v := viewOf(append(steady(9, 150_000), reply(0, 60_000, 60_000, 0.9))...)
	want(t, v, `\$/reply .*<cyan>\$0\.90`, "!x the median")
	v.History[0].Calls[9] = reply(0, 160_000, 60_000, 0.9)
	want(t, v, `\$/reply .*<red>\$0\.90`, "9x the median")
}

func TestAGatewaysSavingIsSetAgainstTheSpend(t *testing.T) {
	v := viewOf(reply(0, 1000, 0, 10)).withPast(9, "/src/api", 5)
	want(t, v, "!savings")
	v.Gateway = gateway.Status{Name: "Relay", State: []ui.Line{ui.Text(ui.High, "not in use")}, Trouble: "It is not enabled.", Savings: []gateway.Table{
		{Net: []gateway.Saving{{Days: 7, USD: 10}, {}, {Days: HistoryDays + 1, USD: 10}}, Note: "Some have no price."},
	}}
	want(t, v, "Relay +<red>not in use", "It is not enabled", "v: Open Relay", "Relay savings", "of all spend +25% +– +–", "Some have no price")
}

func TestHeader(t *testing.T) {
	v := viewOf(steady(3, 9000)...)
	want(t, v, "<green>live · 15:00")
	v.ReadAt = now.Add(-4 * time.Minute)
	want(t, v, "<red>stopped 4m ago")
	v.Refresh = time.Hour
	want(t, v, "<green>live · others as of 14:56")
	v.ReadAt = now.Add(-2 * time.Hour)
	want(t, v, "<red>stopped 2h00m ago")
	v.ReadAt = time.Time{}
	want(t, v, "reading transcripts", "3 replies", "!Today", "!Last 30 days")
}

func TestLongerViews(t *testing.T) {
	v := viewOf(reply(0, 1000, 0, 40))
	want(t, v.withPast(20, "/src/api", 10), `heading for <red>\$40\.00 · typical \$10\.00`, "A busy day: 4.0x", "prior 30 – ", "Unusual hour: 15:00", "<cyan>abcde ◀", "<cyan>shop", "!New top project")
	want(t, v.withPast(59, "/src/api", 3), "1.4x the prior 30", `\$127\.00`, `this week \$49\.00`, `this month \$97\.00`, "New top project: shop is 69%")

	v.History[0].Directory, v.Repositories = "/src/api-fix", map[string]string{"/src/api-fix": "/src/api"}
	want(t, v.withPast(2, "/src/api", 1), `<cyan>api .*\$42\.00`)
}

func TestSubscriptionLimits(t *testing.T) {
	v := viewOf(reply(0, 1000, 0, 30)).withPast(1, "/src/api", 10)
	want(t, v, "!Subscription limits", "left, to 20:00")
	v.Subscription = limits.Subscription{Name: "Pro", MonthlyUSD: 20}
	v.Limits = []limits.Limit{
		{Kind: limits.FiveHours, Percent: 96, ResetsAt: now.Add(time.Hour)},
		{Kind: limits.SevenDays, Percent: 60, DayStart: 31, ReadAt: now, ResetsAt: now.Add(24 * time.Hour)},
	}
	want(t, v, "<red>96%", "run out 15:10", "<green>60%", `resets Thu 15:00 \(1d0h\)`, "shop ≈45% · api ≈15%", "an estimate", `2\.0x the \$20 you pay`)
	want(t, v, "left, to 16:00") // today's block is now the subscription's own window
	toasts := v.Toasts()
	if len(toasts) != 2 || toasts[0].Text != "🔴 Subscription limit: 96% of the 5h limit used, resets 16:00 (1h00m)" || !toasts[0].IsForEachSession ||
		!strings.HasPrefix(toasts[1].Text, "🟡 Subscription pace: 29%") || toasts[1].IsForEachSession {
		t.Fatalf("got %+v", toasts)
	}
	v.Limits[0].Percent, v.Limits[1].DayStart = 80, 32
	if lower := v.Toasts(); len(lower) != 1 || lower[0].Key == toasts[0].Key {
		t.Errorf("got %+v", lower)
	}
	v.UsesAPIKey = true
	if want(t, v, "!Subscription limits"); v.Toasts() != nil {
		t.Error("a session on an API key is warned about limits")
	}
}

func TestPendingShowsOnlyWhileItIsNews(t *testing.T) {
	v := viewOf(steady(3, 9000)...)
	v.Markers = []gateway.Marker{{Step: gateway.Started, Time: now.Add(-90 * time.Second)}, {Step: gateway.Pending, Time: now.Add(-30 * time.Second)}}
	want(t, v, `3  Sonnet.*\n.*<blue>── compaction pending.*\n.*2  Sonnet.*\n.*<yellow>── compaction started`)
	v.Markers = append(v.Markers, gateway.Marker{Step: gateway.Finished, Time: now.Add(-time.Second)})
	want(t, v, "<green>── compaction finished", "!pending")
}

func TestEverySizeKeepsItsWidthAndTheTable(t *testing.T) {
	v := viewOf(steady(1200, 2_500_000)...).withPast(10, "/src/"+strings.Repeat("名前", 40), 1234)
	v.Limits = []limits.Limit{{Kind: limits.SevenDays, Percent: 60, ResetsAt: now.Add(time.Hour)}}
	for _, width := range []int{20, 30, 37, 38, 43, 44, 53, 54, 58, 100} {
		page := v.Draw(Arrangement{Order: []string{"days", "today"}}, width)
		for _, row := range append(page.Rows(), page.Header(ui.Button("hide", "Hide", ""))) {
			if row.Width() != width {
				t.Errorf("at %d columns: %q", width, row)
			}
		}
		for height := 15; width >= 30 && height < 60; height += 11 {
			rows := page.Fit(height)
			if whole := regexp.MustCompile(`1\d{3} .*2\.5M +\+2k +100% +\$0\.10`); len(rows) > height || len(matching(rows, whole)) != 12 {
				t.Errorf("at %d by %d: %q", width, height, rows)
			}
		}
	}
}

func matching(rows []ui.Line, pattern *regexp.Regexp) (found []ui.Line) {
	for _, row := range rows {
		if pattern.MatchString(row.String()) {
			found = append(found, row)
		}
	}
	return found
}
