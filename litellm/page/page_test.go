package page_test

import (
	"errors"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
)

func report(t *testing.T, proxy *litellmtest.Proxy) *litellm.Report {
	r, err := litellm.Client{BaseURL: proxy.URL, Token: litellmtest.MemberToken}.Report(t.Context(), litellm.Options{Now: litellmtest.Now})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func draw(t *testing.T, p page.Page) string {
	var markup strings.Builder
	if err := p.Write(&markup); err != nil {
		t.Fatal(err)
	}
	return markup.String()
}

var tags = regexp.MustCompile(`(?s)<style>.*</style>|<[^>]*>`)

func expectText(t *testing.T, markup string, wants ...string) {
	t.Helper()
	text := html.UnescapeString(strings.Join(strings.Fields(tags.ReplaceAllString(markup, " ")), " "))
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if t.Failed() {
		t.Log(text)
	}
}

func TestThePageShowsEachPartWithItsSource(t *testing.T) {
	markup := draw(t, page.Page{Report: report(t, litellmtest.Start(t))})
	expectText(t, markup,
		"Cycle of Oct 1 to Oct 31",
		"Team Platform counter · 30d, resets Sun Nov 1 (16d9h) $955.65 of $2,500.00 38.2% Burn a day $65.44 By the reset $2,028.55",
		"By the reset $61.85 Cap hit Sat Oct 17 Assumes that the counter was at $0 on Mon Oct 12.",
		"Burn and projection — this counter never resets",
		"Today $24.52 Yesterday $57.35 Last 7 days $215.25 $179.80 since Monday This cycle $489.50 since Oct 1 ledger · UTC days",
		"$19.35 a day is the pace to the $600.00 cap of your key Ada",
		"Ada in use regenerated $260.57 since Oct 1 $600.00 $339.43 $252.98 $110.01 $11.98",
		"Ada-CI ledger — deleted — deleted — deleted $26.82",
		"claude-opus-4-6 $338.82 69.2% 4,505",
		"All 601M 557M 42M 9.4M 92.8%",
		"September 2026 $519.21",
		"ada.lovelace@example.com you Ada, Ada - Full, Ada-CI, Ada-Mac $489.50 52.8%",
		`u-linus <img src=x onerror=alert(1)> & "q", Grace-review $88.91`,
		"(no alias) no known owner $7.94",
	)
	// Yesterday's $57.35 and the pace, on an axis that ends at $60.
	for _, size := range []string{`class="bar" style="height:95.6%"`, `class="pace" style="bottom:32.3%;left:0.0%"`} {
		if !strings.Contains(markup, size) {
			t.Errorf("the chart lacks %s", size)
		}
	}
}

func TestWhatIsUnknownOrGuessedSaysSo(t *testing.T) {
	proxy := litellmtest.Start(t)
	litellmtest.Set(&proxy.Team, "keys.0.max_budget", 0)
	litellmtest.Set(&proxy.Team, "team_info.budget_reset_at", "2026-10-01T00:00:00Z")
	litellmtest.Set(&proxy.Deleted, "keys.-1", map[string]string{"token": "retired", "key_alias": "grace-old"})
	proxy.Rows = append(proxy.Rows, litellmtest.Row{Date: "2026-10-02", Key: "retired", Spend: 5})
	expectText(t, draw(t, page.Page{Report: report(t, proxy)}),
		"Over budget: your key Ada has spent $260.57 against a cap of $0.00", "— the reset is past", "guess: grace-old", "$218.49 $5.00 guessed")

	for _, row := range []string{"keys.2.", "team_info."} {
		litellmtest.Set(&proxy.Team, row+"budget_limits", []map[string]any{{"budget_duration": "24h", "max_budget": 10}})
	}
	expectText(t, draw(t, page.Page{Report: report(t, proxy)}), "all time — $10.00 every 24h", "of $2,500.00, and capped at $10.00 every 24h")

	proxy.Refuse("/user/daily", 403, "llm_api_only_key")
	litellmtest.Set(&proxy.Team, "team_info.team_member_permissions", nil)
	expectText(t, draw(t, page.Page{Report: report(t, proxy)}),
		"Your ledger is unknown: ", "Today — no ledger", "The team's ledger is unknown: the proxy shows you only your own keys")
}

func TestANearCapHasItsTimeAndAYoungCycleItsEarlierDays(t *testing.T) {
	proxy := litellmtest.Start(t)
	litellmtest.Set(&proxy.Team, "keys.0.max_budget", 265)
	litellmtest.Set(&proxy.Team, "team_info.budget_duration", "7d")
	litellmtest.Set(&proxy.Team, "team_info.budget_reset_at", "2026-10-19T00:00:00Z")
	expectText(t, draw(t, page.Page{Report: report(t, proxy)}), "Cap hit Thu Oct 15, 20:27 UTC", "Faded days are before the cycle")
}

func TestForeignTextStaysText(t *testing.T) {
	const hostile = `"'><script src=//x></script>`
	proxy := litellmtest.Start(t)
	for _, path := range []string{"team_info.team_alias", "team_info.budget_duration", "keys.0.key_alias", "team_info.members_with_roles.1.user_email"} {
		litellmtest.Set(&proxy.Team, path, hostile)
	}
	proxy.Rows[0].Group = hostile
	markup := draw(t, page.Page{
		Report: report(t, proxy), Failure: errors.New(hostile), Notes: []string{hostile},
		Local: &page.Local{Days: []page.Day{{Date: hostile, Spend: 1}}, Models: []page.Share{{Name: hostile}}, Projects: []page.Share{{Detail: hostile}}},
	})
	if bad := regexp.MustCompile(`<script|<img|<link|url\(|NaN|ZgotmplZ`).FindString(markup); bad != "" {
		t.Errorf("the page holds %q", bad)
	}
	expectText(t, markup, "Team "+hostile)
}

func ExamplePage_Write() {
	var markup strings.Builder
	err := page.Page{Failure: &litellm.OverBudgetError{Spend: new(102.0), Cap: new(100.0)}}.Write(&markup)
	fmt.Println(regexp.MustCompile(`<h2>.*</h2>`).FindString(markup.String()), err)
	// Output: <h2>Over budget</h2> <nil>
}
