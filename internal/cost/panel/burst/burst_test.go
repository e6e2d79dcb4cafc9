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

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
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

func newLog(dir string) *log {
	return &log{file: tail{path: filepath.Join(dir, "metrics.jsonl")}, checkpointFile: filepath.Join(dir, "cache", "checkpoint")}
}

func marker(step gateway.Step, seconds int, usd float64) gateway.Marker {
	return gateway.Marker{Step: step, Time: at(seconds), USD: usd}
}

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
	if !log.Refresh() || log.Refresh() {
		t.Error("the finished line must be news once")
	}
	if appendTo(t, path, strings.Replace(event(67, `"slot":"secondary"`), `"s"`, `"others"`, 1)); log.Refresh() {
		t.Error("another session's line is news")
	}
	os.Rename(path, path+".1")
	appendTo(t, path, event(70, `"compacted_messages":40`), event(75, `"agent_id":"a","compacted_messages":9`))
	log.Refresh()
	want := []gateway.Marker{
		marker(gateway.Started, 0, 0), marker(gateway.Failed, 5, 0.125),
		marker(gateway.Started, 20, 0), marker(gateway.Pending, 30, 0.75), marker(gateway.Finished, 60, 0.75),
	}
	if diff := cmp.Diff(want, log.steps.markers); diff != "" {
		t.Error(diff)
	}
	log.Follow("others")
	if log.Refresh(); len(log.steps.markers) != 1 {
		t.Errorf("after a change of session: %v", log.steps.markers)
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
		summary(strings.Repeat("x", 1<<20)), boundary(2), summary("[compacted by claude-burst] notes"))
	var found handoffs
	found.in(path)
	if diff := cmp.Diff([]gateway.Marker{marker(gateway.Full, 2, 0)}, found.in(path)); diff != "" {
		t.Error(diff)
	}
}

// statusOf asks a stand-in for Burst that gives these replies.
func statusOf(t *testing.T, replies map[string]string) gateway.Status {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if replies[r.URL.Path] == "" {
			http.NotFound(w, r)
		}
		fmt.Fprint(w, replies[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	home := t.TempDir()
	transcripttest.Append(t, filepath.Join(home, ".config", "claude-burst", "config.json"), fmt.Sprintf(`{"admin_listen":%q}`, server.Listener.Addr()))
	return Find(home, "").Status(t.Context(), "s", noon)
}

func words(cells ...ui.Line) string {
	var texts []string
	for _, cell := range cells {
		texts = append(texts, strings.Fields(cell.String())...)
	}
	return strings.Join(texts, " ")
}

func savingsText(status gateway.Status) (lines []string) {
	for _, table := range status.Savings {
		for _, row := range table.Rows {
			lines = append(lines, words(row...))
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprint(table.Net, " ", words(table.Facts...), table.Note)))
	}
	return lines
}

func TestStatus(t *testing.T) {
	got := statusOf(t, map[string]string{
		"/api/mod": `{"version":"0.21.0","route":"SECONDARY","primary_failing":2,"problems":[{"severity":"error","title":"No key"}],
			"session":{"context":64000,"raw":299000,"compact_at":300000,"learned":true,"state":"compacted","parts":[{"name":"Tools","tokens":9000},{}]}}`,
		"/api/state": `{"context":{"window_days":30,"compaction_stats":{"compactions":9,"net_usd":40,
			"sessions":[{"session":"s","net_usd":1},{"session":"s","net_usd":2}],
			"daily":[{"date":"2026-12-30","compactions":7,"net_usd":30},{"date":"2026-12-31","compactions":2,"net_usd":10}]},
			"overflow_stats":{"requests":3,"priced":2,"list_usd":5,"paid_usd":1},
			"compaction_strategies":{"fixed_at":300000,"default_at":950000,"default":{"usd":90,"compactions":1},"actual":{"usd":50},
			"daily":[{"date":"2027-01-06","default":{"usd":9}}],"track":{"requests":199}}},"intercept":{"active":true}}`,
	})
	if !strings.HasPrefix(words(got.State...), "secondary Anthropic is not answering 0.21.0 http://") || got.Problems[0] != (gateway.Problem{Tone: ui.High, Text: "No key"}) {
		t.Errorf("got %+v", got)
	}
	if c := got.Context; c.Tokens != 64000 || len(c.Parts) != 1 || words(c.Facts...) != "Burst compacts at 300k (learned) uncompacted 299k" {
		t.Errorf("the context is %+v", c)
	}
	want := []string{
		"Compaction 30 days 7 days", "compactions 9 2", "not sent again $0.00 $0.00", "summaries $0.00 $0.00", "cache rewrites $0.00 $0.00",
		"net saving $40.00 $10.00", "for each $4.44 $5.00", "[{30 40} {7 10}] 0 tokens saved this session $3.00",
		"Context cost 30 days 7 days", "Claude Code alone $90.00 $9.00", "fixed at 300k $0.00 $0.00", "Burst $50.00 $0.00", "saving $40.00 $9.00", "[]",
		"Overflow 30 days 7 days", "requests 3 0", "at Anthropic's price $5.00 $0.00", "secondary charged -$1.00 $0.00", "net saving $4.00 $0.00",
		"[{30 4} {7 0}] Burst has no price for 1 of the 3.",
	}
	if diff := cmp.Diff(want, savingsText(got)); diff != "" {
		t.Error(diff)
	}
}

func TestUnpricedOverflowIsNotFree(t *testing.T) {
	got := savingsText(statusOf(t, map[string]string{"/api/mod": `{}`, "/api/state": `{"context":{"overflow_stats":{"requests":3,"priced":0}}}`}))
	want := []string{"Overflow 7 days", "requests 3", "at Anthropic's price –", "secondary charged –", "net saving –", "[{0 0}] Burst has no price for 3 of the 3."}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRunningButBypassed(t *testing.T) {
	got := statusOf(t, map[string]string{
		"/api/mod":   `{"route":"PRIMARY","session":{"context":64000,"compact_at":300000}}`,
		"/api/state": `{"intercept":{"active":false,"inactive_reason":"It is not enabled."}}`,
	})
	if got.Trouble != "It is not enabled." || words(got.State[0]) != "not in use" || got.Context != nil {
		t.Errorf("got %+v", got)
	}
}

func TestOddAnswers(t *testing.T) {
	got := statusOf(t, map[string]string{"/api/mod": `{"session":[],"problems":null}`, "/api/state": `{"context":7}`})
	if got.Trouble != "" || got.Context != nil || got.Savings != nil {
		t.Errorf("odd fields: %+v", got)
	}
	if got := statusOf(t, nil); !strings.Contains(got.Trouble, "404") {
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
