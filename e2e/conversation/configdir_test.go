package conversation

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestEverythingFollowsClaudeConfigDir(t *testing.T) {
	home, api := harness.NewCloudCLIHome(t)
	dir := home.Path("work claude")
	home.Write(t, dir+"/.claude.json", `{"hasCompletedOnboarding": true, "mcpServers": {"from-the-folder": {"command": "true"}}}`)
	home.Write(t, dir+"/commands/ship.md", "Ship it")
	home.Write(t, dir+"/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\nTidy up")
	home.Write(t, dir+"/settings.json", `{"env": {"ANTHROPIC_AUTH_TOKEN": "mock-token"}}`)
	delete(home.Env, "ANTHROPIC_AUTH_TOKEN")
	inTerminal := func(prompt string) string {
		id := newID()
		home.MustRun(t, "env", "CLAUDE_CONFIG_DIR="+dir, "claude", "-p", "--session-id", id, prompt)
		return id
	}
	// This one is older than the server's last scan, which was of ~/.claude.
	earlier := inTerminal("made-earlier")
	harness.Eventually(t, "a scan in a later second", func() bool {
		info, err := os.Stat(dir + "/projects")
		return err == nil && time.Since(info.ModTime()) > 2*time.Second
	})
	first := home.Launch(t)
	first.Get(t, "/api/projects")
	first.Stop()

	home.Env["CLAUDE_CONFIG_DIR"] = "~/work claude, ~/other"
	home.Write(t, "bin/cloudcli-cost", "#!/bin/sh\necho \"$CLAUDE_CONFIG_DIR\" > ~/for-the-cost\n")
	a := app{home.Launch(t), api}
	wantLines(t, a.history(t, earlier, mockapi.DefaultText), "user: made-earlier", "assistant: ")
	chat := a.Chat(t)
	later := inTerminal("made-later")

	api.Script("which-folder", mockapi.Answer(mockapi.Bash(`env | grep CLAUDE_.*DIR`)), mockapi.Say("That one."))
	chat.Turn("which-folder")
	if sent := api.WaitStep(t, "which-folder", 1); !sent.Contains("CLAUDE_CONFIG_DIR="+dir) || sent.Contains("~/other") {
		t.Errorf("claude's commands get %s", sent.Body.Get("messages|@reverse|0"))
	}
	// Only the watcher can have found it yet.
	harness.Eventually(t, "the watcher", func() bool { return strings.Contains(fmt.Sprint(chat.Frames()), later) })
	wantLines(t, a.history(t, chat.Session, "That one."), "user: which-folder", "assistant: That one.")
	fork := a.Post(t, "/api/providers/sessions/"+chat.Session+"/fork", map[string]any{}).Get("data.sessionId").Str
	wantLines(t, a.history(t, fork, "That one."), "user: which-folder", "assistant: That one.")

	a.Post(t, "/api/providers/claude/mcp/servers", map[string]any{"name": "added", "scope": "user", "transport": "stdio", "command": "true"})
	command := map[string]any{"commandName": "/ship", "commandPath": dir + "/commands/ship.md"}
	for want, got := range map[string]string{
		`"used":3430`:          a.Get(t, "/api/providers/sessions/"+chat.Session+"/token-usage").Raw,
		`"authenticated":true`: a.Get(t, "/api/providers/claude/auth/status").Raw,
		`"from-the-folder"`:    a.Get(t, "/api/providers/claude/mcp/servers?scope=user").Raw,
		`"added"`:              home.Read(t, dir+"/.claude.json"),
		`"tidy"`:               a.Get(t, "/api/providers/claude/skills").Raw,
		`"/ship"`:              a.Post(t, "/api/commands/list", map[string]any{}).Raw,
		"Ship it":              a.Post(t, "/api/commands/execute", command).Raw,
		"claude, ~/other":      home.Read(t, "for-the-cost"),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in %.500s", want, got)
		}
	}
}
