package usage

import (
	"maps"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

type object = map[string]any

// A bill is a mock API that charges each call other amounts, so that no miss can make up for a repeat.
type bill struct {
	*harness.Home
	api   *mockapi.Server
	agent string
	// cacheWrites is set for a dialect that tells of them.
	cacheWrites bool
	// writesAsInput is set once the agent has had cache writes that it records as input, so that the report is a lower bound.
	writesAsInput bool
	// small makes the prompts short again, so that an agent which has compacted has no need to go on with it.
	small bool
	// unrecorded picks the calls that the agent is known to keep no record of.
	unrecorded func(mockapi.Request) bool

	mu      sync.Mutex
	calls   int
	missing int
	byModel map[string]counts
}

type counts struct{ Input, Output, CacheRead, CacheWrite int64 }

func newBill(t *testing.T, agent string) *bill {
	b := &bill{Home: newHome(t), api: mockapi.Start(t), agent: agent, byModel: map[string]counts{}}
	b.script("")
	b.script(mockapi.Compaction)
	return b
}

// script gives each part once, to a request that offers tools, and otherwise a plain answer.
func (b *bill) script(marker string, parts ...mockapi.Part) {
	b.api.ScriptFunc(marker, func(r mockapi.Request) mockapi.Reply {
		b.mu.Lock()
		defer b.mu.Unlock()
		reply := mockapi.Say("<state_snapshot>In short, it is done.</state_snapshot>")
		if len(parts) > 0 && offersTools(r) {
			reply, parts = mockapi.Answer(parts[0]), parts[1:]
		}
		return reply.WithUsage(b.charge(r))
	})
}

func offersTools(r mockapi.Request) bool {
	return r.Body.Get("tools.0").Exists() || r.Body.Get("messages.0.content.tools").Exists()
}

func (b *bill) charge(r mockapi.Request) mockapi.Usage {
	b.calls++
	n := b.calls * b.calls
	usage := mockapi.Usage{Input: 1000 + n, Output: 50 + n, Reasoning: 10 + b.calls, CacheRead: 20_000 + 7*n}
	if b.small {
		usage.CacheRead -= 19_000
	}
	if b.cacheWrites {
		usage.CacheWrite5m = 300 + n
	}
	if b.unrecorded != nil && b.unrecorded(r) {
		b.missing++
		return usage
	}
	sum := b.byModel[r.Model]
	if b.writesAsInput {
		sum.Input, sum.CacheWrite = sum.Input+int64(usage.CacheWrite5m), sum.CacheWrite-int64(usage.CacheWrite5m)
	}
	b.byModel[r.Model] = counts{sum.Input + int64(usage.Input), sum.Output + int64(usage.Output),
		sum.CacheRead + int64(usage.CacheRead), sum.CacheWrite + int64(usage.CacheWrite5m)}
	return usage
}

// step runs the agent, and wants so many new calls at least, and a report that matches the bill for each model.
// As it reports every time, the later steps are read as additions.
func (b *bill) step(t *testing.T, what string, calls int, run func()) {
	t.Helper()
	before := len(b.api.AllRequests())
	run()
	if made := len(b.api.AllRequests()) - before; made < calls {
		t.Errorf("%s: %d calls were made, want %d", what, made, calls)
	}
	b.check(t, what)
}

func (b *bill) check(t *testing.T, what string) {
	t.Helper()
	result := b.Run(t, command, b.agent, "monthly", "--json")
	got := map[string]counts{}
	for _, line := range gjson.Parse(result.Stdout).Get("monthly.#.modelBreakdowns|@flatten").Array() {
		sum := got[line.Get("modelName").Str]
		got[line.Get("modelName").Str] = counts{sum.Input + line.Get("inputTokens").Int(), sum.Output + line.Get("outputTokens").Int(),
			sum.CacheRead + line.Get("cacheReadTokens").Int(), sum.CacheWrite + line.Get("cacheCreationTokens").Int()}
	}
	b.mu.Lock()
	want := maps.Clone(b.byModel)
	b.mu.Unlock()
	warned := strings.Contains(result.Stderr, "lower bound")
	if diff := cmp.Diff(want, got); diff != "" || warned != b.writesAsInput || !warned && result.Stderr != "" {
		t.Fatalf("%s: the bill (-) and the report (+) differ: %s\n%s", what, result.Stderr, diff)
	}
}

// finish wants the same figures from a first read of all the logs, the session and its fork in the project, and calls from those sources.
func (b *bill) finish(t *testing.T, unrecorded int, sources ...string) {
	t.Helper()
	must(t, os.RemoveAll(b.Path(".local/share/cloudcli")))
	must(t, os.RemoveAll(b.Path(".cache/cloudcli")))
	b.check(t, "a first read")
	if len(b.byModel) < 2 || b.missing != unrecorded {
		t.Errorf("%d calls have no record, want %d; the models are %v", b.missing, unrecorded, b.byModel)
	}
	all := report(t, b.Home, "session").Get("sessions").Array()
	var found string
	for _, session := range all {
		found += report(t, b.Home, "session", "--id", session.Get("sessionId").Str).Get("entries.#.source").Raw
		if session.Get("agent").Str != b.agent || session.Get("directory").Str != b.Project {
			t.Errorf("a session of %s in %s is listed as %s", b.agent, b.Project, session)
		}
	}
	if wantText(t, found, sources...); len(all) != 2 {
		t.Errorf("%d sessions: %v", len(all), all)
	}
}
