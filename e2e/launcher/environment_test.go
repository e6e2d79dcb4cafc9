package launcher

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// dumpEnv is a shell command that saves its environment under a name in the home.
func dumpEnv(name string) string {
	return `env -0 > "$HOME/env.tmp" && mv "$HOME/env.tmp" "$HOME/` + name + `.env"`
}

// dumped waits for what dumpEnv saves. It leaves out what a shell sets, and the other names given.
func dumped(t *testing.T, home *harness.Home, name string, without ...string) map[string]string {
	t.Helper()
	harness.Eventually(t, "the environment of "+name, func() bool {
		_, err := os.Stat(home.Path(name + ".env"))
		return err == nil
	})
	env := map[string]string{}
	for entry := range strings.SplitSeq(strings.TrimSuffix(home.Read(t, name+".env"), "\x00"), "\x00") {
		key, value, _ := strings.Cut(entry, "=")
		env[key] = value
	}
	for _, key := range append(without, "_", "PWD", "OLDPWD", "SHLVL") {
		delete(env, key)
	}
	return env
}

// inShellTab runs a command as the Shell tab does.
func inShellTab(t *testing.T, server *harness.Server, command string) {
	conn, _, err := websocket.Dial(context.Background(), server.URL+"/shell?token="+server.Token, nil)
	if err == nil {
		t.Cleanup(func() { conn.CloseNow() })
		err = wsjson.Write(context.Background(), conn, map[string]any{"type": "init", "projectPath": server.Home.Project, "initialCommand": command})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestChildrenGetTheUsersEnvironmentAndNothingOfTheServers(t *testing.T) {
	home, api := newHome(t)
	slack, reports := recorder(api, "/triggers/T/1/hook")
	home.Install(t, "cloudcli-slack-report")
	claude := strings.TrimSpace(home.MustRun(t, "sh", "-c", "command -v claude"))
	spies := filepath.Dir(home.Write(t, "spies/claude", "#!/bin/sh\n"+dumpEnv("claude")+"\nexec "+claude+` "$@"`+"\n"))
	for _, program := range []string{"opencode", "cursor-agent"} {
		home.Write(t, "spies/"+program, "#!/bin/sh\n"+dumpEnv(program)+"\n")
	}
	home.PrependPath(spies)
	home.Env["SLACK_REPORT_URL"], home.Env["MY_OWN"] = slack, "two\nlines"
	home.Env["NODE_OPTIONS"], home.Env["DEBUG"] = "--max-old-space-size=3000", "my-app"
	want := maps.Clone(home.Env)
	want["FROM_OPTIONS"] = "yes"

	home.Env["LITELLM_TOKEN"], home.Env["JWT_SECRET"], home.Env["TELEGRAM_BOT_TOKEN"] = "sk-secret", "signing-secret", "1:secret"
	home.Write(t, ".config/cloudcli/options", "FROM_OPTIONS=yes\nLITELM_TOKEN=sk-misspelt\nDISCORD_WEBHOOK_URL=secret\nVOICE_API_KEY=secret\n")
	server := home.Launch(t)
	if said := server.Output(); !strings.Contains(said, "LITELM_TOKEN") || !strings.Contains(said, "rename it to LITELLM_TOKEN") || strings.Contains(said, "sk-misspelt") {
		t.Errorf("the launcher said:\n%s", said)
	}
	same := func(child string, without ...string) {
		t.Helper()
		expected := maps.Clone(want)
		for _, key := range without {
			delete(expected, key)
		}
		if diff := cmp.Diff(expected, dumped(t, home, child, without...)); diff != "" {
			t.Errorf("%s (-the user's +got):\n%s", child, diff)
		}
	}

	api.Script("report", mockapi.Answer(mockapi.Bash(dumpEnv("tool")+" && cloudcli-slack-report -t Done -m 'all pass'")), mockapi.Say("Sent."))
	server.Chat(t).Turn("report")
	// These are for claude itself: the mark by which Stop finds its commands, and the SDK's switches.
	forClaude := []string{"CLOUDCLI_KIT_PROCESS", "BUN_ENABLE_CRASH_REPORTING", "NODE_OPTIONS", "DEBUG"}
	for key := range dumped(t, home, "claude") {
		if strings.HasPrefix(key, "CLAUDE_") && want[key] == "" {
			forClaude = append(forClaude, key)
		}
	}
	same("claude", forClaude...)
	for _, key := range []string{"DATABASE_PATH", "SERVER_PORT", "HOST", "PORT", "LITELLM_TOKEN"} {
		if value, ok := dumped(t, home, "tool")[key]; ok {
			t.Errorf("a chat's command has %s=%s", key, value)
		}
	}
	for _, key := range []string{"MY_OWN", "FROM_OPTIONS", "NODE_OPTIONS", "DEBUG"} {
		if value := dumped(t, home, "tool")[key]; value != want[key] {
			t.Errorf("a chat's command has %s=%q", key, value)
		}
	}
	if reports.Load() != 1 {
		t.Errorf("%d reports reached Slack", reports.Load())
	}

	for provider, program := range map[string]string{"opencode": "opencode", "cursor": "cursor-agent"} {
		session := server.Post(t, "/api/providers/sessions", map[string]any{"provider": provider, "projectPath": home.Project, "initialMessage": ""})
		server.ChatIn(t, session.Get("data.sessionId").Str).Turn("hello")
		same(program)
	}
	inShellTab(t, server, dumpEnv("shell"))
	same("shell", "TERM", "COLORTERM", "FORCE_COLOR")
}

func TestADamagedDatabaseComesWithItsCure(t *testing.T) {
	home, _ := newHome(t)
	home.Launch(t).Stop()
	database := home.Path(".cloudcli/auth.db")
	sound := home.Read(t, database)
	sql := func(statements string) {
		home.Write(t, database, sound)
		home.MustRun(t, "node", "-e", `new (require(process.argv[1]))(process.argv[2]).exec(process.argv[3])`,
			filepath.Join(home.Package(), "node_modules/better-sqlite3"), database, statements)
	}
	var cure string
	for name, damage := range map[string]func(){
		"another program's users":    func() { sql("DROP TABLE users; CREATE TABLE users (id INTEGER, email TEXT)") },
		"another program's sessions": func() { sql("DROP TABLE sessions; CREATE TABLE sessions (sid TEXT)") },
		"text":                       func() { home.Write(t, database, strings.Repeat("not a database\n", 100)) },
		"cut short":                  func() { home.Write(t, database, sound[:len(sound)/2]) },
	} {
		damage()
		before := home.Read(t, database)
		result := home.Run(t, "cloudcli-start")
		_, cure, _ = strings.Cut(result.Stderr, "start again: ")
		if result.Code != 1 || !strings.Contains(result.Stderr, "auth.db, is damaged") || cure == "" || home.Read(t, database) != before {
			t.Fatalf("%s: %+v", name, result)
		}
	}
	if said := home.Run(t, "env", "DATABASE_PATH="+database, "cloudcli-start").Stderr; !strings.Contains(said, "env -u DATABASE_PATH") || strings.Contains(said, "mv ") {
		t.Errorf("of a file that DATABASE_PATH names:\n%s", said)
	}
	home.MustRun(t, "sh", "-c", cure[:strings.Index(cure, "\n")])
	server := home.Launch(t)
	answers(t, server)
	server.Stop()

	sql("PRAGMA journal_mode = WAL")
	if said := home.Launch(t).Output(); strings.Contains(said, "database,") || strings.Contains(said, "setup-token") {
		t.Errorf("a sound database in another journal mode:\n%s", said)
	}
}
