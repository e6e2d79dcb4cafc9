package panel_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
)

func startPrompt(t testing.TB, home *harness.Home, session string) *harness.Process {
	cmd := home.Command("cloudcli-panel", "hook", "prompt")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":%q,"prompt":"go on"}`, session))
	return harness.Start(t, cmd)
}

// answer holds the hook to what Claude Code needs: success, and JSON or nothing.
func answer(t testing.TB, hook *harness.Process) gjson.Result {
	t.Helper()
	result := hook.Wait(t)
	if result.Code != 0 || result.Stderr != "" || result.Stdout != "" && !gjson.Valid(result.Stdout) {
		t.Fatalf("the hook gave %+v", result)
	}
	return gjson.Parse(result.Stdout)
}

// heard is the hook's answer to a prompt. On a busy machine the hook may give up on the ledger, and is asked again.
func heard(t testing.TB, home *harness.Home, session string) (out gjson.Result) {
	t.Helper()
	timesGivenUp := func() int {
		log, _ := os.ReadFile(home.Path(".cache/cloudcli/panel/panel.log"))
		return strings.Count(string(log), "the ledger is not ready")
	}
	harness.Eventually(t, "an answer from the whole ledger", func() bool {
		before := timesGivenUp()
		out = answer(t, startPrompt(t, home, session))
		return out.Exists() || timesGivenUp() == before
	})
	return out
}

func said(t testing.TB, home *harness.Home, session string) string {
	t.Helper()
	return heard(t, home, session).Get("systemMessage").Str
}

func TestEachAlertFiresOnce(t *testing.T) {
	home := newHome(t)
	home.Env["CLAUDE_PANEL_ALERT_MIN_USD"] = "10.5"
	workWeek(t, home)
	step := func(session string, usd float64, want string) {
		t.Helper()
		spend(t, home, session, "/src/shop", time.Now(), usd)
		line := said(t, home, session)
		if !regexp.MustCompile("^" + want + "$").MatchString(line) {
			t.Errorf("after $%v more: got %q, want %q", usd, line, want)
		}
	}
	step("s", 5, "")
	step("s", 2, `🟠 BAD DAY AHEAD: \$14\.00 by midnight, past your \$12\.00 line \(\$7\.00 so far\)`)
	wantAll(t, home.MustRun(t, "cloudcli-panel", "--session", "s"), "heading for $14.00")
	step("s", 3, "") // twice the average, but under the minimum
	step("s", 1, `🔴 COST ALERT: \$11\.00 this session, 2\.2x your \$5\.00 average`)
	step("s", 1, "")
	step("s", 3, `🟥 DAILY SPEND: \$15\.00 today, past your \$13\.00 limit.*\n🟣 RUNAWAY COST: \$15\.00 this session, 3\.0x.*`)
	step("s", 1, "")
	step("another", 1, "")
	wantAll(t, home.MustRun(t, "cloudcli-panel", "doctor"), "from a forecast of $12.00", "from $13.00", "mean $10.00, sd $1.00 over 7 days", "off: none of")
}

func TestManyWindowsRaiseOneAlert(t *testing.T) {
	home := newHome(t)
	workWeek(t, home)
	spend(t, home, "elsewhere", "/src/shop", time.Now(), 20)
	var hooks []*harness.Process
	for window := range 8 {
		hooks = append(hooks, startPrompt(t, home, fmt.Sprint("window", window)))
	}
	var all string
	for _, hook := range hooks {
		all += answer(t, hook).Raw
	}
	all += heard(t, home, "late").Raw // in case all of them met the first build
	if strings.Count(all, `"systemMessage"`) != 1 || !strings.Contains(all, `"terminalSequence":"\u001b]777;notify;Claude Code;🟥 DAILY SPEND: $20.00`) {
		t.Errorf("got %s", all)
	}
}

func TestPromptDoesNotWaitForTheLedger(t *testing.T) {
	home := newHome(t)
	workWeek(t, home)
	spend(t, home, "s", "/src/shop", time.Now(), 20)
	// A read begins with the prices, and waits for as long as their file is a pipe that nobody writes to.
	prices := home.Write(t, ".config/cloudcli/models.json", "")
	home.MustRun(t, "sh", "-c", `rm "$0" && mkfifo "$0"`, prices)
	finishRead := func() {
		home.MustRun(t, "sh", "-c", `echo {} >"$0"`, prices)
		home.WaitGone(t, "hook sync")
	}
	if got := answer(t, startPrompt(t, home, "s")); got.Exists() {
		t.Errorf("an alert from a ledger that could not be read: %s", got)
	}
	finishRead()
	if _, err := os.Stat(home.Path(".local/share/cloudcli/usage.ledger/claude.jsonl")); err != nil {
		t.Error("the ledger was not built in the background")
	}

	t.Log("where every read is too slow, the alert comes at the next prompt, once")
	wantAll(t, answer(t, startPrompt(t, home, "s")).Raw, "DAILY SPEND", "RUNAWAY COST")
	finishRead()
	home.MustRun(t, "rm", prices)
	if line := said(t, home, "s"); line != "" {
		t.Errorf("said again: %s", line)
	}
}

func TestSwitchesAndBadInput(t *testing.T) {
	home := newHome(t)
	transcripttest.Append(t, home.Path(".claude/projects/-src/s.jsonl"), transcripttest.Reply{Session: "s", Model: "claude-sonnet-5", Read: 450_000})
	for key, value := range map[string]string{"CLAUDE_PANEL_COST_ALERTS": "false", "CLAUDE_PANEL_RESTART_TOKENS": "0", "CLAUDE_CODE_ENTRYPOINT": "sdk-cli"} {
		home.Env[key] = value
		if line := said(t, home, "s"); line != "" {
			t.Errorf("with %s=%s: %s", key, value, line)
		}
		delete(home.Env, key)
	}
	home.Env["CLAUDE_PANEL_RESTART_TOKENS"] = "lots"
	wantAll(t, said(t, home, "s"), "🔴 RESTART: $0.09 so far", "450k")
	transcripttest.Append(t, home.Path(".claude/projects/-src/new.jsonl"), transcripttest.Reply{Session: "new", Model: "claude-new-9", After: time.Since(transcripttest.Start), Output: 9})
	wantAll(t, home.MustRun(t, "cloudcli-panel", "doctor"), `CLAUDE_PANEL_RESTART_TOKENS is "lots"`, "off: 0 of the last 14 days were worked", "do not count claude-new-9")

	home.Write(t, ".config/cloudcli/models.json", "{broken")
	wantAll(t, said(t, home, "s"), "NO COST ALERTS", "models.json")
	if line := said(t, home, "s"); line != "" {
		t.Errorf("said again: %s", line)
	}
	answer(t, harness.Start(t, home.Command("cloudcli-panel", "hook", "prompt"))) // no input at all
}

func TestPushes(t *testing.T) {
	const token = "1234:marked-secret-token"
	requests, release := make(chan string, 10), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- r.URL.Path + " " + string(body)
		if !strings.HasPrefix(r.URL.Path, "/bot") {
			io.WriteString(w, `{"ok":true}`)
			return
		}
		select {
		case <-release:
		case <-r.Context().Done():
		}
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"ok":false,"description":"chat not found at %s"}`, r.URL.Path)
	}))
	t.Cleanup(server.Close)
	home := newHome(t)
	spend(t, home, "usual", "/src/shop", time.Now().Add(-time.Hour), 1)
	alert := func(session string, usd float64) string {
		spend(t, home, session, "/src/shop", time.Now(), usd)
		return said(t, home, session)
	}

	home.Env["TELEGRAM_API_URL"], home.Env["CLAUDE_PANEL_TELEGRAM"] = server.URL, "true"
	wantAll(t, alert("no-credentials", 10), "(not pushed: set TELEGRAM_BOT_TOKEN and TELEGRAM_CHAT_ID)")
	home.Env["TELEGRAM_BOT_TOKEN"], home.Env["TELEGRAM_CHAT_ID"], home.Env["CLAUDE_COST_ALERT_TELEGRAM"] = token, "77", "0"
	wantAll(t, alert("overridden", 100), "RUNAWAY COST")
	delete(home.Env, "CLAUDE_COST_ALERT_TELEGRAM")
	delete(home.Env, "CLAUDE_PANEL_TELEGRAM")
	home.Env["SLACK_REPORT_URL"], home.Env["DISCORD_WEBHOOK_URL"] = server.URL+"/services/a/b/c", server.URL+"/api/webhooks/1/x"
	wantAll(t, alert("credentials-alone", 200), "RUNAWAY COST")
	home.WaitGone(t, "hook push")
	if len(requests) > 0 {
		t.Fatalf("pushed unasked: %s", <-requests)
	}

	for _, service := range []struct {
		setting, path string
		usd           float64
	}{{"CLAUDE_PANEL_SLACK", "/services/a/b/c", 400}, {"CLAUDE_PANEL_DISCORD", "/api/webhooks/1/x", 600}, {"CLAUDE_PANEL_TELEGRAM", "/sendMessage", 800}} {
		home.WaitGone(t, "hook push")
		home.Env[service.setting] = "true"
		session := fmt.Sprint("costs-", service.usd)
		wantNone(t, alert(session, service.usd), "push") // it returns while the server holds Telegram's
		harness.Eventually(t, "the push", func() bool { return len(requests) > 0 })
		wantAll(t, <-requests, service.path, fmt.Sprintf("RUNAWAY COST: $%.2f", service.usd), "Session "+session+" in shop")
		delete(home.Env, service.setting)
	}
	home.Env["CLAUDE_PANEL_TELEGRAM"] = "true"
	close(release)
	home.WaitGone(t, "hook push")
	shown := home.MustRun(t, "cloudcli-panel", "doctor")
	wantAll(t, shown, "the last one failed")
	next := alert("next", 2000)
	wantAll(t, next, "RUNAWAY COST: $2,000.00", "the last push failed", "chat not found")

	home.WaitGone(t, "hook push")
	files, _ := filepath.Glob(home.Path(".cache/cloudcli/panel/*/push-failure"))
	for _, file := range append(files, ".cache/cloudcli/panel/panel.log") {
		shown += home.Read(t, file)
	}
	wantNone(t, shown+next, "marked-secret")
}
