package usage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/agenttest"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
)

func wantOutput(t *testing.T, home *harness.Home, want int64, args ...string) {
	t.Helper()
	if got := report(t, home, args...).Get("totals.outputTokens").Int(); got != want {
		t.Errorf("%q: output %d, want %d", args, got, want)
	}
}

// withOtherAgents gives the home logs of five agents, and returns their output.
func withOtherAgents(t *testing.T, home *harness.Home) (output int64) {
	for _, billed := range agenttest.WriteCorpus(t, home.Path(), 1, 1, time.Now()) {
		output += billed.Output
	}
	return output
}

func deleteLogs(t *testing.T, home *harness.Home) {
	for _, dir := range []string{".claude/projects", ".codex", ".gemini", ".local/share/opencode", ".kimi-code", ".qwen"} {
		must(t, os.RemoveAll(home.Path(dir)))
	}
}

func TestClaudeRecordsEveryAgentsCallsWhenNobodyAsksForAReport(t *testing.T) {
	t.Parallel()
	home, api := newHome(t), mockapi.Start(t)
	home.UseClaude(t, api)
	for _, file := range source.PluginFiles(settings.FromEnviron(home.Environ()), home.Path("bin")) {
		home.Write(t, file.Path, string(file.Data))
	}
	others := withOtherAgents(t, home)
	api.Script("two-steps", mockapi.Answer(mockapi.Bash("true")), mockapi.Say("Done."))
	if said := home.MustRun(t, "claude", "-p", "two-steps", "--allowedTools", "Bash"); strings.TrimSpace(said) != "Done." {
		t.Errorf("claude printed %q", said)
	}
	deleteLogs(t, home)
	wantOutput(t, home, others+2*int64(mockapi.DefaultUsage.Output))
}

func TestCloudCLIRecordsWhenARunEndsAndBeforeItDeletes(t *testing.T) {
	t.Parallel()
	home, api := harness.NewCloudCLIHome(t)
	home.Install(t, command)
	others := withOtherAgents(t, home)
	api.Script("say-hello", mockapi.Say("Hello."))
	server := home.Launch(t)
	chat := server.Chat(t)
	chat.Turn("say-hello")
	harness.Eventually(t, "the turn to be recorded", func() bool {
		claude, _ := os.ReadFile(home.Path(ledgerDir, "claude.jsonl"))
		gemini, _ := os.ReadFile(home.Path(ledgerDir, "gemini.jsonl"))
		return strings.Contains(string(claude), `"calls"`) && len(gemini) > 0
	})

	t.Log("a terminal goes on with the session, and the ledger cannot be written")
	transcripts, _ := filepath.Glob(home.Path(".claude/projects/*/*.jsonl"))
	state := home.Path(ledgerDir, "claude.state")
	must(t, os.Symlink("nowhere/lock", state+"~"))
	must(t, os.Rename(state+"~", state))
	rows.Append(t, transcripts[0], rows.Reply{Session: "terminal", Output: 1e6})
	path := "/api/providers/sessions/" + chat.Session + "?force=true&deletedFromDisk=true"
	if status, text := server.Do(t, "DELETE", path, nil); status == 200 {
		t.Fatalf("the chat was deleted: %s", text)
	}
	harness.Eventually(t, "the reason in the log", func() bool { return strings.Contains(server.Output(), "the ledger was not saved") })

	must(t, os.Remove(state))
	if status, text := server.Do(t, "DELETE", path, nil); status != 200 {
		t.Fatalf("the chat was not deleted: %s", text)
	}
	deleteLogs(t, home)
	if got := report(t, home).Get("totals.outputTokens").Int(); got < others+1e6+int64(mockapi.DefaultUsage.Output) {
		t.Errorf("output %d, of which the other agents' is %d", got, others)
	}
}

func TestMachinesAndTheirImports(t *testing.T) {
	laptop, server := newHome(t), newHome(t)
	laptop.Env["CLOUDCLI_MACHINE"], server.Env["CLOUDCLI_MACHINE"] = "laptop", "server"
	others := withOtherAgents(t, laptop)
	rows.Append(t, laptop.Path(".claude/projects/a/a.jsonl"), rows.Reply{Session: "a", Output: 1})
	rows.Append(t, server.Path(".claude/projects/b/b.jsonl"), rows.Reply{Session: "b", Output: 20})
	export := laptop.MustRun(t, command, "export")
	server.MustRun(t, command, "import", server.Write(t, "export.jsonl", export))

	wantOutput(t, server, others+21)
	wantOutput(t, server, others+1, "--machine", "laptop")
	wantOutput(t, server, 20, "session", "--machine", "server")
	wantText(t, server.MustRun(t, command, "sources"), "gemini    laptop   imported", "claude    server   here", "import --remove")
	for args, cause := range map[string]string{"--machine lapotp": `only ["laptop" "server"]`, "import --remove server": "nothing was imported from"} {
		if result := server.Run(t, command, strings.Fields(args)...); result.Code != 2 || !strings.Contains(result.Stderr, cause) {
			t.Errorf("%s: %+v", args, result)
		}
	}
	server.MustRun(t, command, "import", "--remove", "laptop")
	wantOutput(t, server, 20)

	damaged := server.Write(t, "damaged.jsonl", strings.Replace(export, `"id":"a"`, `"id":"A"`, 1))
	if result := server.Run(t, command, "import", "--machine", "old", damaged); result.Code != 2 || !strings.Contains(result.Stderr, "only the sound lines") {
		t.Errorf("%+v", result)
	}
	wantOutput(t, server, others, "--machine", "old")
}

func TestARenamedHomeKeepsItsHistory(t *testing.T) {
	home := newHome(t)
	home.Env["HOME"] = home.Path("before")
	var others int64
	for _, billed := range agenttest.WriteCorpus(t, home.Env["HOME"], 1, 1, time.Now()) {
		others += billed.Output
	}
	rows.Append(t, home.Path("before/.claude/projects/a/a.jsonl"), rows.Reply{Output: 1})
	home.MustRun(t, command, "record")
	for _, dir := range []string{".claude", ".gemini"} {
		must(t, os.RemoveAll(home.Path("before", dir)))
	}
	must(t, os.Rename(home.Path("before"), home.Path("after")))
	home.Env["HOME"] = home.Path("after")
	wantOutput(t, home, others+1)
	if sources := report(t, home, "sources"); sources.Get("sources.#(covered==true)#").Get("#").Int() != 6 || strings.Contains(sources.Raw, "before") {
		t.Error(sources)
	}
	wantText(t, home.MustRun(t, command, "export"), `"agent":"gemini"`, `"agent":"claude"`)
}
