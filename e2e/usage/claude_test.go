package usage

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestTotalsAreWhatTheAPIBilledTheRealClaude(t *testing.T) {
	t.Parallel()
	home, api := newHome(t), mockapi.Start(t)
	home.UseClaude(t, api)
	usual := mockapi.DefaultUsage
	late := mockapi.Usage{Input: 3, Output: 700, CacheRead: 41_000, CacheWrite5m: 9000, Late: true}
	hour := mockapi.Usage{Input: 5, Output: 90, CacheWrite1h: 22_000}
	api.Script("main-task",
		mockapi.Answer(mockapi.Thinking("hm"), mockapi.Text("Looking."), mockapi.Bash("echo hi")).WithUsage(hour),
		mockapi.Answer(mockapi.Tool("Agent", map[string]any{"description": "look", "prompt": "side-task", "subagent_type": "general-purpose", "run_in_background": false})),
		mockapi.Answer(mockapi.Tool("WebSearch", map[string]any{"query": "release date"})),
		mockapi.Say("Done.").WithUsage(late))
	api.Script("side-task", mockapi.Say("Seen."))
	claude := func(args ...string) gjson.Result {
		return gjson.Parse(home.MustRun(t, "claude", append(append([]string{"-p"}, args...), "--output-format", "json", "--allowedTools", "Bash,Agent,WebSearch")...))
	}

	session := claude("main-task").Get("session_id").Str
	report(t, home) // what follows is read as appends
	theirs := claude("/compact", "--resume", session).Get("total_cost_usd").Num
	claude("and then?", "--resume", session, "--fork-session")

	others := int64(len(api.AllRequests()) - 2)
	billed := func(of func(mockapi.Usage) int) int64 { return others*int64(of(usual)) + int64(of(late)+of(hour)) }
	totals := report(t, home).Get("totals")
	for key, want := range map[string]int64{
		"inputTokens":         billed(func(u mockapi.Usage) int { return u.Input }),
		"outputTokens":        billed(func(u mockapi.Usage) int { return u.Output }),
		"cacheReadTokens":     billed(func(u mockapi.Usage) int { return u.CacheRead }),
		"cacheCreationTokens": billed(func(u mockapi.Usage) int { return u.CacheWrite5m + u.CacheWrite1h }),
	} {
		if got := totals.Get(key).Int(); got != want {
			t.Errorf("%s: %d, but %d were billed", key, got, want)
		}
	}
	calls := report(t, home, "session", "--id", session)
	if ours := calls.Get("totalCost").Num; math.Abs(ours-theirs) > 1e-6 || ours == 0 {
		t.Errorf("the session cost %v, and Claude Code says %v", ours, theirs)
	}
	wantText(t, calls.Get("entries.#.source").Raw, "reply", "subagent", "compaction", "hidden")
	wantText(t, home.MustRun(t, command, "--breakdown"), "(hidden calls)")
	wantText(t, home.MustRun(t, command, "prices", "--check"), " 0 differing")
	if turns := report(t, home, "turns", session[:8]); turns.Get("turns.#").Int() != 4 || turns.Get("turns.3.contextTokens").Int() != 50_003 {
		t.Errorf("%s", turns)
	}

	must(t, os.RemoveAll(home.Path(".claude", "projects")))
	wantFigures(t, "after the cleanup", report(t, home).Get("totals"), totals)
}

func TestTheStatusLineInTheRealClaude(t *testing.T) {
	t.Parallel()
	home, api := newHome(t), mockapi.Start(t)
	home.UseClaude(t, api)
	home.UseSubscription()
	home.Write(t, ".claude/settings.json", fmt.Sprintf(`{"statusLine":{"type":"command","command":"%s statusline","refreshInterval":1}}`, command))
	api.Script("hello-status", mockapi.Say("Hello.").WithUsage(mockapi.Usage{Input: 10, Output: 50_000, CacheRead: 52_000}).WithLimits(
		mockapi.Limit{Used: .42, Resets: time.Now().Add(2*time.Hour + 50*time.Minute)}, mockapi.Limit{Used: .58, Resets: time.Now().Add(60 * time.Hour)}))
	tmux := func(args ...string) string {
		socket := filepath.Join(home.Env["TMPDIR"], "tmux")
		return home.MustRun(t, harness.Need(t, "tmux"), append([]string{"-u", "-f", os.DevNull, "-S", socket}, args...)...)
	}
	tmux("new-session", "-d", "-x", "200", "-y", "30", "env", "claude", "hello-status")

	want := regexp.MustCompile(`🤖 .* session / \$\d\.\d\d today / \$(0\.[1-9]\d|[1-9]\.\d\d) block \(2h\d\dm left\).* 5h 42% / weekly 58% \(2d1\dh left\) \| .* 52,010 \(\d+%\)`)
	var screen string
	defer func() { t.Log(strings.TrimSpace(screen)) }()
	harness.Eventually(t, "the status line", func() bool {
		screen = tmux("capture-pane", "-p")
		return want.MatchString(screen)
	})
}
