package burst

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var noon = time.Date(2027, 1, 6, 12, 0, 0, 0, time.UTC)

func at(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

func event(seconds int, fields string) string {
	return fmt.Sprintf(`{"time":%q,"session_id":"s","http_status":200,"duration_ms":5000,%s}`+"\n", at(seconds).Format(time.RFC3339), fields)
}

func appendTo(t *testing.T, path string, text ...string) {
	t.Helper()
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	f.WriteString(strings.Join(text, ""))
}

func newLog(dir string) *Log { return NewLog(dir, filepath.Join(dir, "cache", "checkpoint")) }

func TestLogFollowsCompactionsAcrossRotation(t *testing.T) {
	dir := t.TempDir()
	path, log := filepath.Join(dir, "metrics.jsonl"), newLog(dir)
	log.Follow("s")
	swap := event(65, `"slot":"primary","compacted_messages":40`)
	appendTo(t, path,
		event(5, `"note":"compaction summary incomplete: cut off","api_equivalent_usd":0.125`),
		event(25, `"note":"compaction summary: the model called a tool, asked again","api_equivalent_usd":0.25`),
		"compact {not json\n",
		event(30, `"note":"compaction summary, asked again after a tool call","api_equivalent_usd":0.5`),
		swap[:30])
	log.Refresh()
	appendTo(t, path, swap[30:], strings.Replace(event(66, `"compacted_messages":7`), `"s"`, `"others"`, 1))
	before := log.Events()
	if log.Refresh(); log.Events() != before+1 {
		t.Error("the finished line must count once, for its own session")
	}
	os.Rename(path, path+".1")
	appendTo(t, path, event(70, `"compacted_messages":40`), event(75, `"agent_id":"a","compacted_messages":9`))
	log.Refresh()
	want := []Marker{{Started, at(0), 0}, {Failed, at(5), 0.125}, {Started, at(20), 0}, {Pending, at(30), 0.75}, {Finished, at(60), 0.75}}
	if diff := cmp.Diff(want, log.Markers()); diff != "" {
		t.Error(diff)
	}
	log.Follow("others")
	if log.Refresh(); len(log.Markers()) != 1 {
		t.Errorf("after a change of session: %v", log.Markers())
	}
}

func TestSecondaryNeedsSessionTimeAndTokens(t *testing.T) {
	dir := t.TempDir()
	appendTo(t, filepath.Join(dir, "metrics.jsonl"), event(100, `"slot":"secondary","model":"glm-5","output_tokens":300`))
	log := newLog(dir)
	log.Refresh()
	if model, ok := log.Secondary("s", at(97), 300); !ok || model != "glm-5" {
		t.Errorf("got %q, %v", model, ok)
	}
	for _, other := range []struct {
		session         string
		seconds, output int
	}{{"other", 97, 300}, {"s", 97, 301}, {"s", 60, 300}, {"s", 140, 300}} {
		if _, ok := log.Secondary(other.session, at(other.seconds), int64(other.output)); ok {
			t.Errorf("%+v matched", other)
		}
	}
}

func TestANewLogGoesOnFromTheCheckpoint(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "metrics.jsonl")
	served := func(n int) string { return event(100*n, fmt.Sprintf(`"slot":"secondary","output_tokens":%d`, n)) }
	filler := strings.Repeat(event(0, `"slot":"primary"`), 5)
	expect := func(when string, want ...int) {
		t.Helper()
		log := newLog(dir)
		log.Refresh()
		var got []int
		for n := range 5 {
			if _, ok := log.Secondary("s", at(100*n), int64(n)); ok {
				got = append(got, n)
			}
		}
		if !cmp.Equal(want, got) {
			t.Errorf("%s it knows requests %v, want %v", when, got, want)
		}
	}
	appendTo(t, path+".1", served(1))
	appendTo(t, path, served(2), filler, served(3)[:20])
	expect("at first", 1, 2)

	os.Remove(path + ".1") // so that only the checkpoint has its request
	appendTo(t, path, served(3)[20:])
	expect("after an append", 1, 2, 3)

	os.Rename(path, path+".1")
	appendTo(t, path, served(4), filler, filler)
	expect("after a rotation", 2, 3, 4)

	os.WriteFile(newLog(dir).checkpointFile, []byte("torn"), 0o600)
	expect("with a damaged checkpoint", 2, 3, 4)
}

func TestHandoffs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	boundary := func(seconds int) string {
		return fmt.Sprintf(`{"type":"system","subtype":"compact_boundary","timestamp":%q}`+"\n", at(seconds).Format(time.RFC3339))
	}
	summary := func(text string) string { return `{"type":"user","message":{"content":"` + text + `"}}` + "\n" }
	appendTo(t, path, boundary(1), summary("Claude Code's own"), summary("what is compacted by claude-burst?"),
		summary(strings.Repeat("x", 3*lineLimit)), boundary(2), summary("[compacted by claude-burst] notes"))
	var handoffs Handoffs
	handoffs.In(path)
	if diff := cmp.Diff([]Marker{{Step: Full, Time: at(2)}}, handoffs.In(path)); diff != "" {
		t.Error(diff)
	}
}

func dashboard(t *testing.T, replies map[string]string) *Dashboard {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if replies[r.URL.Path] == "" {
			http.NotFound(w, r)
		}
		fmt.Fprint(w, replies[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	dir := t.TempDir()
	appendTo(t, filepath.Join(dir, "config.json"), fmt.Sprintf(`{"admin_listen":%q,"console_listen":"off"}`, server.Listener.Addr()))
	return NewDashboard(dir)
}

func TestStatus(t *testing.T) {
	got := dashboard(t, map[string]string{
		"/api/mod": `{"version":"0.21.0","route":"SECONDARY","primary_failing":2,"problems":[{"severity":"error","title":"No key"}],
			"session":{"context":64000,"raw":299000,"compact_at":300000,"learned":true,"state":"compacted","parts":[{"name":"Tools","tokens":9000},{}]}}`,
		"/api/state": `{"context":{"window_days":30,"compaction_stats":{"compactions":9,"net_usd":40,
			"sessions":[{"session":"s","net_usd":1},{"session":"s","net_usd":2}],
			"daily":[{"date":"2026-12-30","compactions":7,"net_usd":30},{"date":"2026-12-31","compactions":2,"net_usd":10}]},
			"overflow_stats":{"requests":3,"priced":2,"list_usd":5,"paid_usd":1},
			"compaction_strategies":{"fixed_at":300000,"default_at":950000,"default":{"usd":90,"compactions":1},"actual":{"usd":50},
			"daily":[{"date":"2027-01-06","default":{"usd":9}}],"track":{"requests":199}}},"intercept":{"active":true}}`,
	}).Status(t.Context(), "s", noon)
	want := Status{
		URL: got.URL, Version: "0.21.0", OnSecondary: true, Failing: true, Problems: []Problem{{"No key", true}},
		Context: &Context{64000, 299000, 300000, true, "compacted", []Part{{"Tools", 9000}}},
		Savings: Savings{FixedAt: 300000, UnpricedOverflow: 1, NetBySession: map[string]float64{"s": 3}, Periods: []Period{
			{Days: 30, Compactions: 9, NetUSD: 40, OverflowRequests: 3, OverflowListUSD: 5, OverflowPaidUSD: 1, Strategies: Strategies{90, 0, 50}},
			{Days: 7, Compactions: 2, NetUSD: 10, Strategies: Strategies{DefaultUSD: 9}},
		}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRunningButBypassed(t *testing.T) {
	got := dashboard(t, map[string]string{
		"/api/mod":   `{"route":"PRIMARY","session":{"context":64000,"compact_at":300000}}`,
		"/api/state": `{"intercept":{"active":false,"inactive_reason":"It is not enabled."}}`,
	}).Status(t.Context(), "s", noon)
	if got.Bypassed != "It is not enabled." || got.Context != nil {
		t.Errorf("got %+v", got)
	}
}

func TestOddAnswers(t *testing.T) {
	got := dashboard(t, map[string]string{"/api/mod": `{"session":[],"problems":null}`, "/api/state": `{"context":7}`}).Status(t.Context(), "s", noon)
	if got.Unreachable != "" || got.Bypassed != "" || got.Context != nil || got.Savings.Periods[0].Compactions != 0 {
		t.Errorf("odd fields: %+v", got)
	}
	if got := dashboard(t, nil).Status(t.Context(), "s", noon); !strings.Contains(got.Unreachable, "404") {
		t.Errorf("no route: %+v", got)
	}
}

func TestAddressStaysOnThisMachine(t *testing.T) {
	for config, want := range map[string]string{
		`{}`:                                           "http://127.0.0.1:7788",
		"\ufeff{\"admin_listen\":\":9000\"}":           "http://127.0.0.1:9000",
		`{"admin_listen":"[::1]:9000"}`:                "http://[::1]:9000",
		`{"admin_listen":"burst.invalid:80"}`:          "",
		`{"admin_listen":"localhost:1@burst.invalid"}`: "",
		`{"admin_listen":`:                             "",
	} {
		dir := t.TempDir()
		appendTo(t, filepath.Join(dir, "config.json"), config)
		if got, err := dashboardServer.address(dir); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", config, got, err)
		}
	}
}
