package usage

import (
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/agenttest"
)

func TestReportsCoverAllAgentsUnlessOneIsNamed(t *testing.T) {
	t.Parallel()
	home := newHome(t)
	billed := agenttest.WriteCorpus(t, home.Dir, 1, 1, time.Now())
	writeReply(t, home, "a", home.Project, "claude-sonnet-4-6", "2026-12-01T10:00:00Z")
	billed["claude"] = agenttest.Call{Input: 100_000}

	var sum int64
	shares := report(t, home, "projects", "--by-agent").Get("projects.#.agents|@flatten")
	for agent, want := range billed {
		sum += want.Input
		own := report(t, home, agent, "monthly")
		if own.Get("totals.inputTokens").Int() != want.Input || own.Get("monthly.0.agent").Str != agent || own.Get("totals.unpricedModels").Exists() {
			t.Errorf("%s was billed %d tokens of input, and reports %s", agent, want.Input, own)
		}
		wantFigures(t, agent+"'s share", shares.Get(`#(agent=="`+agent+`")`), own.Get("totals"))
	}
	if got := report(t, home).Get("totals.inputTokens").Int(); got != sum {
		t.Errorf("all agents have %d tokens of input, want %d", got, sum)
	}
	wantText(t, home.MustRun(t, command), "All agents", "Claude Code $0.45", "Gemini CLI keeps no record of")
	wantFigures(t, "with no command", report(t, home, "codex").Get("totals"), report(t, home, "codex", "daily").Get("totals"))

	if blocks := report(t, home, "blocks").Get("blocks.#.totalTokens").Raw; len(report(t, home, "blocks").Get("blocks").Array()) != 1 {
		t.Errorf("blocks are not Claude Code's alone: %s", blocks)
	}
	for _, name := range []string{"blocks", "statusline", "export"} {
		if result := home.Run(t, command, "codex", name); result.Code != 2 {
			t.Errorf("codex %s: %+v", name, result)
		}
	}
}
