package panel_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
)

// firstReply costs $0.21 on Sonnet 5.6, the default under a subscription.
var firstReply = mockapi.Say("first answer").WithUsage(mockapi.Usage{Input: 10, Output: 1000, CacheWrite1h: 50_000})

const (
	hidden = "!This session"
	hint   = "/show-cost-panel for the usage sidebar"
)

func TestSidebar(t *testing.T) {
	t.Parallel()
	home, api := newClaudeHome(t)
	home.UseSubscription()
	home.Env["CLAUDE_CODE_AUTO_COMPACT_WINDOW"] = "300000"
	workWeek(t, home)
	odd := transcripttest.Reply{Session: "odd", Directory: "/src/NAME", After: time.Since(transcripttest.Start) - 20*24*time.Hour, Output: 1e6}
	home.Write(t, ".claude/projects/odd/odd.jsonl", strings.Replace(odd.String(), "NAME", `\u001b]0;title\u0007\u001b[2Jname`, 1))
	limits := func(reply mockapi.Reply, fiveHours, week float64) mockapi.Reply {
		start := time.Now().Truncate(time.Hour)
		return reply.WithLimits(mockapi.Limit{Used: fiveHours, Resets: start.Add(3 * time.Hour)}, mockapi.Limit{Used: week, Resets: start.Add(72 * time.Hour)})
	}
	api.Script("ask-one", limits(firstReply, 0.42, 0.2))
	api.Script("ask-two", limits(mockapi.Say("second answer").WithUsage(mockapi.Usage{Input: 10, Output: 1_600_000, CacheRead: 50_000, CacheWrite1h: 80_000}), 0.81, 0.5))

	claude := openPane(t, home, 180, 130, "claude", "--model", "claude-sonnet-5-6")
	claude.WaitFor(`Usage +live`, "No replies yet", "compacts at 267k", "Projects", `�\]0;title��\[2Jname`)
	if len(claude.neighbours()) > 0 {
		t.Error("a split opened beside the sidebar")
	}

	t.Log("a reply, with its context, cache and limits")
	claude.Say("ask-one")
	claude.WaitFor(`\$0\.21 · 1 reply`, `1 +Sonnet 5\.6 +\S+ +50k +\+50k +0% +\$0\.21`, "17% of 300k", "expensive 120k", "wasteful 210k",
		`1h cache, warm to 1[45]:\d\d · then costs \$0\.20`, `5h +▆+▁+│▁+ +42%`, `weekly +▆+▁+│▁+ +20%`, "project ≈42%")

	t.Log("toasts, and then alerts at the next prompt")
	written := claude.record()
	claude.Say("ask-two")
	claude.WaitFor("Subscription limit: 81%", "Subscription pace: 30%")
	prompts := 0
	harness.Eventually(t, "the alerts", func() bool { // on a busy machine they come a prompt late
		prompts++
		prompt, reply := fmt.Sprintf("ask-%d-more", prompts), fmt.Sprintf("answer %d more", prompts)
		api.Script(prompt, mockapi.Say(reply))
		claude.Say(prompt)
		return strings.Contains(claude.WaitFor(reply), "DAILY SPEND: $16")
	})
	claude.WaitFor(`RUNAWAY COST: \$16`)

	harness.Eventually(t, "the terminal notification", func() bool {
		return strings.Contains(written(), "\x1b]777;notify;Claude Code;🟥 DAILY SPEND")
	})

	t.Log("hiding and showing, each way")
	claude.Say("/hide-cost-panel")
	claude.WaitFor(hidden, hint)
	claude.click("Show usage sidebar")
	claude.WaitFor("This session", "!"+hint, "!Show usage sidebar")
	claude.Say("/usage-panel hide turns")
	claude.WaitFor("Hidden: turns", "!╭ Replies")
	claude.Say("/usage-panel show turnips")
	claude.WaitFor("there is no card", "!cloudcli-panel: cloudcli-panel:")
	claude.Say("/usage-panel reset")
	claude.WaitFor("╭ Replies")

	t.Log("narrower")
	claude.resize(112, 60)
	claude.WaitFor(`#  model +ctx +grew +hit +cost │`, `\[ Hide \]`)

	t.Log("/clear")
	claude.Say("/clear")
	claude.WaitFor("No replies yet", "!╭ Replies")
	claude.Say("ask-one")
	claude.WaitFor(`\$0\.21 · 1 reply`)

	t.Log("a feed that dies")
	for _, feed := range home.Processes("cloudcli-panel feed") {
		syscall.Kill(feed.PID, syscall.SIGKILL)
	}
	claude.WaitFor("stopped just now", "This session")

	for _, request := range api.AllRequests() {
		wantNone(t, request.Body.Raw, "cost-panel", "usage-panel", "Cards:", "DAILY SPEND", "Subscription limit")
	}
	if _, err := os.Stat(home.Path(".claude", "settings.json")); err == nil {
		t.Error("settings.json was written")
	}
}

func TestNarrowTerminalOffersTheSidebarAndResumeFollows(t *testing.T) {
	t.Parallel()
	home, api := newClaudeHome(t)
	home.Env["CLAUDE_CODE_DISABLE_1M_CONTEXT"] = "1"
	api.Script("ask-one", firstReply)

	const session = "0f8fad5b-d9cb-469f-a165-70867728950e"
	home.MustRun(t, "claude", "--session-id", session, "--model", "claude-sonnet-5-6", "-p", "ask-one")
	if _, err := os.Stat(home.Path(".cache", "cloudcli")); err == nil {
		t.Error("the plugin did something under -p")
	}

	claude := openPane(t, home, 120, 50, "claude", "--resume", session)
	claude.WaitFor("Show usage sidebar", hidden)
	claude.Say("/show-cost-panel")
	screen := claude.WaitFor(`\$0\.21 · 1 reply`, "25% of 200k", "200k cap forced", "API key", "Today")
	wantNone(t, screen, "Subscription limits", "Burst")
	claude.click("[ Hide ]")
	claude.WaitFor(hidden, hint)
	claude.Say("/usage-panel")
	claude.WaitFor("This session")

	if feeds := home.Processes("cloudcli-panel feed"); len(feeds) != 1 {
		t.Errorf("want one child, got %v", feeds)
	}
	pid, err := strconv.Atoi(claude.get("#{pane_pid}"))
	if err != nil || syscall.Kill(pid, syscall.SIGKILL) != nil {
		t.Fatalf("cannot end process %d: %v", pid, err)
	}
	home.WaitGone(t, "cloudcli-panel feed")
}

func TestUnpinnedSidebarWaitsToBeAsked(t *testing.T) {
	t.Parallel()
	home, _ := newClaudeHome(t)
	home.MustRun(t, "cloudcli-panel", "cards", "unpin")
	claude := openPane(t, home, 180, 40, "CLAUDE_PANEL_SESSION_TITLE=true", "claude")
	claude.Say("hello")
	harness.Eventually(t, "the folder's name as the title", func() bool { return strings.HasSuffix(claude.get("#{pane_title}"), " project") })
	claude.WaitFor(mockapi.DefaultText, hidden, "!"+hint, "!Show usage sidebar")
	claude.Say("/usage-panel pin")
	claude.WaitFor("1 reply", "opens with each")
}

func TestClaudeCodeAcceptsThePlugin(t *testing.T) {
	t.Parallel()
	home, _ := newClaudeHome(t)
	home.MustRun(t, "claude", "plugin", "validate", "--strict", home.Path(".claude", "skills", "cloudcli-panel"))
}
