package usage

import (
	"fmt"
	"math"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// The refused prompt costs $4, and the answer $1.25. Claude Code's own total charges for both in any case.
func TestRefusalsInTheRealClaude(t *testing.T) {
	t.Parallel()
	for category, perRefusal := range map[string]float64{"cyber": 0, "bio": 4} {
		home, api := newHome(t), mockapi.Start(t)
		home.UseClaude(t, api)
		api.ScriptFunc("risky-task", func(r mockapi.Request) mockapi.Reply {
			if r.Model == "claude-fable-5-2" {
				return mockapi.Reply{Refusal: category, Usage: &mockapi.Usage{Input: 500_000}}
			}
			return mockapi.Say("Done.").WithUsage(mockapi.Usage{Input: 200_000, Output: 10_000})
		})
		home.MustRun(t, "claude", "-p", "risky-task", "--model", "claude-fable-5-2")
		refusals := len(api.AllRequests()) - 1
		totals := report(t, home).Get("totals")
		if want := 1.25 + perRefusal*float64(refusals); refusals == 0 || math.Abs(totals.Get("totalCost").Num-want) > 1e-6 || totals.Get("partlyRecordedCalls").Exists() {
			t.Errorf("%d refusals for %s give %s, want $%v", refusals, category, totals, want)
		}
	}
}

func writeReply(t *testing.T, home *harness.Home, id, directory, model, at string) {
	home.Write(t, ".claude/projects/p"+id+"/"+id+".jsonl", fmt.Sprintf(
		`{"type":"assistant","cwd":%q,"timestamp":%q,"message":{"id":%q,"model":%q,"usage":{"input_tokens":100000,"output_tokens":10000}}}`+"\n", directory, at, id, model))
}

func TestAProjectsMonthIncludesItsWorktrees(t *testing.T) {
	t.Parallel()
	home := newHome(t)
	shop, tree := home.Path("shop-api"), home.Path("trees", "fix")
	home.MustRun(t, "git", "init", "--quiet", shop)
	home.MustRun(t, "git", "-C", shop, "commit", "--quiet", "--allow-empty", "-m", "Start")
	home.MustRun(t, "git", "-C", shop, "worktree", "add", "--quiet", tree)
	for id, directory := range map[string]string{"a": shop, "b": tree, "c": shop + "/.claude/worktrees/gone", "d": home.Project} {
		writeReply(t, home, id, directory, "claude-sonnet-4-6", "2026-12-01T10:00:00Z")
	}
	got := report(t, home, "monthly", "-p", "shop-api").Get("totals")
	if wantFigures(t, "the month", got, report(t, home, "projects").Get("projects.0")); got.Get("inputTokens").Int() != 300_000 {
		t.Errorf("got %s", got)
	}
}

func TestDaysFollowATimeZoneGivenAsARule(t *testing.T) {
	t.Parallel()
	home := newHome(t)
	writeReply(t, home, "a", home.Project, "claude-sonnet-4-6", "2026-12-01T20:00:00Z")
	home.Env["TZ"] = "JST-9"
	if day := report(t, home).Get("daily.0.date").Str; day != "2026-12-02" {
		t.Errorf("the day is %s", day)
	}
	home.Env["TZ"] = "Asia/Tokio"
	wantText(t, home.Run(t, command).Stderr, `TZ="Asia/Tokio" is not a time zone`)
}

func TestOtherMakersModelsInClaudeCodeArePriced(t *testing.T) {
	t.Parallel()
	home := newHome(t)
	want := map[string]float64{"glm-4.7": 0.082, "kimi-k2.5": 0.09, "deepseek-chat": 0.0168, "MiniMax-M2.1": 0.042, "qwen3-coder-plus": 0.27}
	for model := range want {
		writeReply(t, home, model, home.Project, model, "2026-12-01T10:00:00Z")
	}
	lines := report(t, home).Get("daily.0.modelBreakdowns")
	for model, usd := range want {
		if got := lines.Get(fmt.Sprintf(`#(modelName==%q).cost`, model)).Num; math.Abs(got-usd) > 1e-9 {
			t.Errorf("%s cost $%v, want $%v", model, got, usd)
		}
	}
}
