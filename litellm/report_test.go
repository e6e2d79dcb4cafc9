package litellm_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

func TestEveryLedgerFigureIsTheExpectedOne(t *testing.T) {
	proxy, client := start(t)
	r := report(t, client)
	data, err := os.ReadFile("testdata/expected.json")
	if err != nil {
		t.Fatal(err)
	}
	expected := gjson.ParseBytes(data)
	windows := func(who string, got litellm.Spend, want gjson.Result) {
		for window, spend := range map[string]float64{
			"today": got.Today, "yesterday": got.Yesterday, "last_7_days": got.Week, "since_monday": got.SinceMonday, "cycle": got.Cycle,
		} {
			near(t, who+" "+window, spend, want.Get(window).Num)
		}
	}
	for who, ledger := range map[string]*litellm.Ledger{"ada": r.Ledger, "team": r.Team.Ledger} {
		want := expected.Get(who)
		windows(who, ledger.Spend, want.Get("ledger"))
		for model, spend := range want.Get("cycle_by_model").Map() {
			near(t, model, find(t, ledger.Models, func(m litellm.ModelUsage) bool { return m.Model == model }).Spend, spend.Num)
		}
		u := ledger.Usage
		counts, _ := json.Marshal([]int64{u.PromptTokens, u.CompletionTokens, u.CacheReadTokens, u.CacheWriteTokens, u.Requests, u.FailedRequests})
		if want := want.Get("cycle_counts.@values.@ugly").Raw; string(counts) != want {
			t.Errorf("%s counts %s, want %s", who, counts, want)
		}
	}
	for id, want := range expected.Get("members").Map() {
		got := find(t, r.Members, func(m litellm.Member) bool { return m.ID == nil && id == "no owner" || m.ID != nil && *m.ID == id })
		windows(id, got.Spend, want)
		if got.Requests != want.Get("cycle_requests").Int() || got.LastDay != want.Get("last_day").Str || got.Guessed != 0 || got.You != (id == "u-ada") {
			t.Errorf("%s is %+v, want %s", id, got, want)
		}
	}
	for i, month := range []string{"cycle", "september", "august"} {
		near(t, r.Months[i].Month, r.Months[i].Spend, expected.Get("ada.ledger."+month).Num)
	}
	if len(r.Members) != 6 || len(r.Months) != 3 || r.Cycle.Start.Format(time.RFC3339) != "2026-10-01T00:00:00Z" {
		t.Errorf("%d members, %d months, cycle %+v", len(r.Members), len(r.Months), r.Cycle)
	}
	if unnamed := r.Ledger.Models[3]; unnamed.Model != "" || unnamed.FailedRequests != 4 || unnamed.Spend != 0 {
		t.Errorf("the requests with no model are %+v", unnamed)
	}
	near(t, "cache hit rate", 100**r.Ledger.Usage.CacheHitRate(), 92.75)
	near(t, "today", *r.Today, 24.52)
	near(t, "yesterday's bar", r.Ledger.Days[13].Spend, *r.Yesterday)
	near(t, "cycle", *r.Cycle.Ledger, 489.50)

	text, _ := json.Marshal(r)
	holdsNoSecret(t, proxy, string(text))
	if asked := strings.Join(proxy.TakeRequests(), "\n"); strings.Contains(asked, "timezone") || strings.Contains(asked, "key=") {
		t.Errorf("asked for:\n%s", asked)
	}
}

func TestLiteLLMsOwnLedgerPageIsRead(t *testing.T) {
	proxy, client := start(t)
	page, err := os.ReadFile("testdata/team_daily_p4.json")
	if err != nil {
		t.Fatal(err)
	}
	proxy.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		return r.URL.Path == "/user/daily/activity" && written(w, string(page))
	})
	r := report(t, client)
	near(t, "August", r.Months[2].Spend, gjson.GetBytes(page, "metadata.total_spend").Num)
}

func written(w io.Writer, body string) bool {
	io.WriteString(w, body)
	return true
}

func TestARegeneratedKeyIsOneRow(t *testing.T) {
	for name, status := range map[string]int{"by creation time": 200, "by alias when the list is refused": 403, "by alias when it is broken": 500} {
		t.Run(name, func(t *testing.T) {
			proxy, client := start(t)
			proxy.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path != "/key/list" || status == 200 {
					return false
				}
				w.Header().Set("Retry-After", "3600")
				w.WriteHeader(status)
				return true
			})
			r := report(t, client)
			ada, deleted := key(t, r, "Ada"), key(t, r, "Ada-CI")
			near(t, "counter", ada.Counter.Spend, 260.57)
			near(t, "ledger", ada.Ledger.Cycle, 252.98)
			near(t, "deleted key's ledger", deleted.Ledger.Cycle, 26.82)
			if len(r.Keys) != 4 || !ada.Regenerated || !ada.InUse || deleted.State != litellm.KeyDeleted || deleted.Counter != nil {
				t.Errorf("keys %+v", r.Keys)
			}
		})
	}
}

func TestCreationTimeOutranksAlias(t *testing.T) {
	proxy, client := start(t)
	retire(proxy, "u-ada", "Ada-Mac", "2026-01-01T00:00:00Z", 7)           // deleted, and its alias used again
	retire(proxy, "u-ada", "old name", "2026-07-20T12:12:44.318000", 1000) // regenerated, and renamed
	r := report(t, client)
	near(t, "the new Ada-Mac", key(t, r, "Ada-Mac").Ledger.Cycle, 92.43)
	near(t, "Ada - Full", key(t, r, "Ada - Full").Ledger.Cycle, 1117.28)
	if len(r.Keys) != 5 {
		t.Errorf("keys %+v", r.Keys)
	}
}

func TestAliasesOnlyGuessAtRetiredHashes(t *testing.T) {
	proxy, client := start(t)
	for alias, dollars := range map[string]float64{
		"GRACE_old":    1,  // one member fits
		"sam.ortiz-2":  2,  // a dot is no separator
		"Sam-desktop":  4,  // two members fit
		"Grace-review": 8,  // the alias of another member's live key
		"ada-lookalik": 16, // absent from the caller's own ledger
	} {
		retire(proxy, "u-gone", alias, "", dollars)
	}
	r := report(t, client)
	for id, want := range map[string][2]float64{
		"u-grace": {214.49, 1}, "u-samortiz": {51.28, 2}, "u-linus": {96.91, 8}, "u-samlee": {78.69, 0}, "u-ada": {489.50, 0},
	} {
		near(t, id, member(t, r, id).Cycle, want[0])
		near(t, id+"'s guess", member(t, r, id).Guessed, want[1])
	}
	if left := find(t, r.Members, func(m litellm.Member) bool { return m.Name == "Sam-desktop" }); left.ID != nil || left.Cycle != 4 {
		t.Errorf("the declined guess is %+v", left)
	}
}

func TestMembersAreExactWhenTeamInfoHasNoHashes(t *testing.T) {
	proxy, client := start(t)
	proxy.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		return r.URL.Path == "/team/info" && written(w, strings.ReplaceAll(proxy.Team, `"token":`, `"dropped":`))
	})
	if linus := member(t, report(t, client), "u-linus"); linus.Guessed != 0 || linus.Requests != 1671 {
		t.Errorf("member %+v", linus)
	}
}

func TestAnAdminOrServiceKeyDoesNotOwnTheProxy(t *testing.T) {
	proxy, client := start(t)
	client.Token = litellmtest.AdminToken
	admin := reportWith(t, client, litellm.Options{Now: litellmtest.Now, TeamID: "team-platform"})
	if *admin.Today != 0 || *admin.Cycle.Ledger != 0 || len(admin.Keys) != 1 {
		t.Errorf("the admin has %v today, and the keys %+v", *admin.Today, admin.Keys)
	}
	near(t, "the team, to an admin", admin.Team.Ledger.Cycle, 927.82)

	client.Token = litellmtest.ServiceToken
	service := report(t, client)
	near(t, "the service key's today", *service.Today, 1.74)
	near(t, "the team's counter", budget(t, service, litellm.ScopeTeam).Spend, 955.65)
	if service.Team.Ledger != nil || service.Team.Gap == "" {
		t.Errorf("team %+v", service.Team)
	}

	proxy.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "api_key", "unknown", 1)
		return false
	})
	if r, err := client.Report(t.Context(), litellm.Options{Now: litellmtest.Now}); err == nil {
		t.Errorf("a proxy that ignores the filter gave %v as today", *r.Today)
	}
}

func TestACutDownTeamLedgerIsNotTheTeams(t *testing.T) {
	proxy, client := start(t)
	client.CacheDir = t.TempDir()
	report(t, client) // with the permission, which is then withdrawn
	set(&proxy.Team, "team_info.team_member_permissions", []string{})
	r := report(t, client)
	if r.Team.Ledger != nil || len(r.Members) != 0 || !strings.Contains(r.Team.Gap, "permissions") {
		t.Errorf("team %+v, members %+v", r.Team, r.Members)
	}
	near(t, "the team's counter", budget(t, r, litellm.ScopeTeam).Spend, 955.65)

	set(&proxy.Team, "team_info.members_with_roles.0.role", "admin")
	near(t, "the team, to its admin", report(t, client).Team.Ledger.Cycle, 927.82)
}

func TestLosingTheTeamRoutesLosesThatSectionOnly(t *testing.T) {
	proxy, client := start(t)
	want := report(t, client)
	proxy.Refuse("/team/", 404, "not_in_team")
	got := report(t, client)
	if !strings.Contains(got.Team.Gap, "does not belong") || len(got.Members) != 0 {
		t.Errorf("team %+v", got.Team)
	}
	got.Team, got.Members = want.Team, want.Members
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if r := reportWith(t, client, litellm.Options{Now: litellmtest.Now, TeamID: "nope"}); r.Team.Gap == "" || r.Cycle.FirstDay != "2026-10-01" {
		t.Errorf("an unknown team gives %+v and the cycle %+v", r.Team, r.Cycle)
	}
}

func TestAWithheldLedgerIsUnknownNotZero(t *testing.T) {
	proxy, client := start(t)
	proxy.Refuse("/user/daily", 403, "llm_api_only_key")
	r := report(t, client)
	if r.Today != nil || r.Cycle.Ledger != nil || r.Keys[0].Ledger != nil || !strings.Contains(r.LedgerGap, "not allowed") {
		t.Errorf("report %+v", r)
	}
	near(t, "counter", r.Headline().Spend, 260.57)
}

func TestStartLimitsTheMonthsAndNotTheCycle(t *testing.T) {
	_, client := start(t)
	r := reportWith(t, client, litellm.Options{Now: litellmtest.Now, Start: time.Date(2026, 9, 20, 0, 0, 0, 0, time.UTC)})
	if len(r.Months) != 2 || r.Months[1].From != "2026-09-20" || r.Months[0].From != "" {
		t.Errorf("months %+v", r.Months)
	}
	near(t, "cycle", *reportWith(t, client, litellm.Options{Now: litellmtest.Now, Start: litellmtest.Now}).Cycle.Ledger, 489.50)
}

func TestIdsAreEncodedAndAliasesScrubbed(t *testing.T) {
	proxy, client := start(t)
	const id = "a+b&c@example.com"
	proxy.Team = strings.ReplaceAll(proxy.Team, "u-ada", id)
	set(&proxy.Team, "keys.1.key_alias", "pasted "+litellmtest.MemberToken+" "+litellmtest.Hash(litellmtest.ServiceToken))
	spend(proxy, 0, id, litellmtest.MemberToken, "m", 5)
	r := report(t, client)
	near(t, "today", *r.Today, 5)
	if !slices.ContainsFunc(r.Keys, func(k litellm.Key) bool { return k.Name == "pasted [hidden] [hidden]" }) {
		t.Errorf("keys %+v", r.Keys)
	}
}
