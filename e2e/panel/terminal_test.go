package panel_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/sjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// withoutMods leaves the plugin as a Claude Code sees it that loads its hooks but no mods.
func withoutMods(t testing.TB, home *harness.Home) {
	const path = ".claude/skills/cloudcli-panel/hooks/hooks.json"
	hooks, _ := sjson.Delete(home.Read(t, path), "modules")
	home.Write(t, path, hooks)
}

func TestEachSplitKeepsToItsOwnSession(t *testing.T) {
	t.Parallel()
	home, api := newClaudeHome(t)
	withoutMods(t, home)
	reply := func(usd float64) mockapi.Reply {
		return mockapi.Say("done").WithUsage(mockapi.Usage{Input: 1, Output: int(usd * 1e5)})
	}
	api.Script("ask-one", reply(1))
	api.Script("ask-two", reply(2))
	api.Script("ask-nested", reply(4))
	one := openPane(t, home, 200, 60, "claude", "--model", "claude-sonnet-5")
	onesPanel := one.waitForSplit()
	two := openPane(t, home, 200, 60, "PANEL_WIDTH_PCT=40", "claude", "--model", "claude-sonnet-5")
	twosPanel := two.waitForSplit()
	if got := onesPanel.get("#{pane_width} #{pane_active} ") + twosPanel.get("#{pane_width}"); got != "60 0 80" {
		t.Errorf("width, focus and the other's width are %s", got)
	}

	one.Say("ask-one")
	two.Say("ask-two")
	twosPanel.WaitFor(`\$2\.00 · 1 reply`)
	onesPanel.WaitFor(`\$1\.00 · 1 reply`)

	t.Log("a nested claude -p, in the same folder and pane")
	home.Write(t, "bin/nested", "#!/bin/sh\nclaude --model claude-sonnet-5 -p ask-nested </dev/null >/dev/null && echo finished-well\n")
	one.Say("!nested")
	one.WaitFor("finished-well")
	pid := one.get("#{pane_pid}")
	wantAll(t, home.MustRun(t, "cloudcli-panel", "--pid", pid), "$1.00 · ", "$4.00")
	wantAll(t, home.MustRun(t, "cloudcli-panel"), "Several sessions run in this folder", pid)
	onesPanel.WaitFor(`\$1\.00 · `)
	if splits := one.neighbours(); len(splits) != 1 {
		t.Errorf("%d splits", len(splits))
	}

	t.Log("/clear, then exit")
	one.Say("/clear")
	onesPanel.WaitFor("No replies yet")
	one.Say("/exit")
	home.WaitGone(t, "cloudcli-panel --pid "+pid)

	t.Log("a panel started by hand finds the only session, and says when it has stopped")
	byHand := openPane(t, home, 60, 30, "cloudcli-panel")
	byHand.WaitFor("live", `\$2\.00 · 1 reply`)
	two.Say("/exit")
	byHand.WaitFor("stopped <1m ago", `\$2\.00 · 1 reply`)
}

func TestSplitBesideTheSidebarSharesItsFigures(t *testing.T) {
	t.Parallel()
	home, _ := newClaudeHome(t)
	home.Write(t, ".config/cloudcli/options", "CLAUDE_PANEL_SPLIT=true\n")
	claude := openPane(t, home, 200, 40, "CLAUDE_CODE_AUTO_COMPACT_WINDOW=300000", "claude")
	claude.waitForSplit().WaitFor("compacts at 267k")
}

func TestFailedLaunchIsSaidAndLogged(t *testing.T) {
	t.Parallel()
	home, _ := newClaudeHome(t)
	home.Env["CLAUDE_PANEL_SPLIT"] = "true"
	claude := openPane(t, home, 140, 40, "TMUX_PANE=%99", "claude")
	claude.WaitFor("NO COST PANEL: tmux: can't find pane", "cloudcli-panel --pid")
	wantAll(t, home.Read(t, ".cache/cloudcli/panel/panel.log"), "can't find pane")
}

func TestResizeNeverCutsTheReplyTable(t *testing.T) {
	t.Parallel()
	home := newHome(t)
	workWeek(t, home)
	for reply := 1; reply <= 20; reply++ {
		spend(t, home, "long", "/src/shop", time.Now().Add(time.Duration(reply-30)*time.Minute), float64(reply)/100)
	}
	wantAll(t, home.MustRun(t, "cloudcli-panel", "--session", "mistyped"), "No session with this id")
	panel := openPane(t, home, 100, 60, "cloudcli-panel", "--session", "long")
	for _, size := range [][2]int{{100, 60}, {44, 24}, {30, 15}, {70, 16}, {58, 40}} {
		panel.resize(size[0], size[1])
		// The same size from a fresh start has nothing left over from another.
		fresh := openPane(t, home, size[0], size[1], "cloudcli-panel", "--session", "long")
		wanted := []string{"live"}
		for reply := 9; reply <= 20; reply++ {
			wanted = append(wanted, fmt.Sprintf(`(?m)^(│ )? ?%d .* \$0\.%02d( │)?$`, reply, reply))
		}
		fresh.WaitFor(wanted...)
		clock := regexp.MustCompile(`\d+:\d\d|\d+h\d+m|\$[\d.]+`) // figures that move with the time
		panel.WaitUntil("the same as a fresh panel", func(screen string) bool {
			return clock.ReplaceAllString(screen, "") == clock.ReplaceAllString(fresh.Screen(), "")
		})
		fresh.Keys("q")
	}
	panel.Keys(strings.Fields(strings.Repeat("PageDown ", 5))...)
	panel.WaitFor("Projects", "!This session")
	panel.Keys(strings.Fields(strings.Repeat("PageUp ", 5))...)
	spend(t, home, "long", "/src/shop", time.Now(), 0.77)
	panel.WaitFor("This session", `21 .* \$0\.77`)
	panel.Keys("q")
	home.WaitGone(t, "cloudcli-panel --session")
}
