// Package secrets puts a mark in every credential, runs each command against servers that fail,
// and looks for the mark in all that the commands print, serve and write.
package secrets

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestMain(m *testing.M) { harness.Main(m) }

const mark = "MARKEDSECRET"

// credentials are the settings, each with the mark and its own name in it.
func credentials(server string) map[string]string {
	return map[string]string{
		"ANTHROPIC_AUTH_TOKEN": "sk-gateway-" + mark,
		"LITELLM_TOKEN":        "sk-litellm-" + mark,
		"SLACK_REPORT_URL":     server + "/triggers/T1/2/slack-" + mark,
		"DISCORD_WEBHOOK_URL":  server + "/api/webhooks/1/discord-" + mark,
		"TELEGRAM_BOT_TOKEN":   "1:telegram-" + mark,
		"QWEN_CONSOLE_TICKET":  "qwen-" + mark,
	}
}

func TestNoCredentialLeaks(t *testing.T) {
	for name, fail := range map[string]http.HandlerFunc{
		"a refusal that quotes the request": func(w http.ResponseWriter, r *http.Request) {
			quoted := fmt.Sprint(r.URL, " ", r.Header.Get("Authorization"), " ", r.Header.Get("Cookie"))
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, `{"ok":false,"error":{"message":%[1]q,"type":"auth_error"},"description":%[1]q,"message":%[1]q}`, quoted)
		},
		"a redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/moved"+r.URL.Path, http.StatusTemporaryRedirect)
		},
		"a hang-up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runEverything(t, fail)
		})
	}
}

func runEverything(t *testing.T, fail http.HandlerFunc) {
	var received sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, service := range []string{"gateway", "litellm", "slack", "discord", "telegram", "qwen"} {
			if strings.Contains(fmt.Sprint(r.URL, r.Header), service+"-"+mark) {
				received.Store(service, true)
			}
		}
		fail(w, r)
	}))
	defer server.Close()

	home := harness.NewHome(t)
	commands, _ := filepath.Glob(filepath.Join(harness.Root(t), "cmd", "*"))
	for _, command := range commands {
		home.Install(t, filepath.Base(command))
	}
	home.UseClaude(t, mockapi.Start(t))
	// Claude Code keeps its mock, and the kit's commands get the failing gateway.
	withGateway := []string{"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_AUTH_TOKEN=" + credentials("")["ANTHROPIC_AUTH_TOKEN"]}
	options := fmt.Sprintf("HUB_PORT=%d\nUSAGE_PROVIDERS=qwen\nHUB_NOTIFY=slack,telegram\nTELEGRAM_CHAT_ID=1\n", harness.FreePort(t))
	for _, key := range []string{"LITELLM_BASE_URL", "TELEGRAM_API_URL", "QWEN_CONSOLE_URL"} {
		options += key + "=" + server.URL + "\n"
	}
	for _, service := range []string{"TELEGRAM", "SLACK", "DISCORD"} {
		options += "CLAUDE_PANEL_" + service + "=1\n"
	}
	for key, value := range credentials(server.URL) {
		options += key + "=" + value + "\n"
	}
	optionsFile := home.Write(t, ".config/cloudcli/options", options)

	search := func(where, text string) {
		t.Helper()
		if at := strings.Index(text, mark); at >= 0 {
			t.Errorf("%s has a secret: …%s", where, text[max(0, at-150):at+len(mark)])
		}
	}
	// Without an install on record, doctor and units stop before they read a credential.
	search("the install", home.MustRun(t, "cloudcli-kit", "install", "--no-apply"))

	// Together, as they mostly wait between retries.
	run := func(commands ...string) {
		running := map[string]*harness.Process{}
		for _, command := range commands {
			running[command] = harness.Start(t, home.Command("env", slices.Concat(withGateway, strings.Fields(command))...))
		}
		for command, process := range running {
			search(command, fmt.Sprint(process.Wait(t)))
		}
	}
	run("cloudcli-models menu", "cloudcli-models pin --json", "cloudcli-cost", "cloudcli-slack-report -t a -m b",
		"cloudcli-slack-report -n -t a -m b", "CLOUDCLI_PANEL_PUSH=alert cloudcli-panel hook push")
	run("cloudcli-panel doctor", "cloudcli-kit doctor --json", "cloudcli-kit units") // which report on those failures
	search("the hub", runHub(t, home))

	for key, value := range credentials("") {
		service := strings.TrimSuffix(value, "-"+mark)
		if _, ok := received.Load(service[strings.LastIndexAny(service, "-/:")+1:]); !ok {
			t.Errorf("%s was never used, so this test says nothing of it", key)
		}
	}
	err := filepath.WalkDir(home.Dir, func(file string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() && file != optionsFile {
			data, _ := os.ReadFile(file)
			search(file, string(data))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// runHub asks for the quota and holds a turn, whose end is notified. It returns all that the hub said.
func runHub(t *testing.T, home *harness.Home) string {
	hub := harness.Start(t, home.Command("cloudcli-hub"))
	harness.Eventually(t, "the hub to listen", func() bool { return strings.Contains(hub.Output(), "serving") })
	pairing := gjson.Parse(home.MustRun(t, "cloudcli-hub", "pair", "--json"))
	address, _, _ := strings.Cut(pairing.Get("link").Str, "/#")

	var said, secret string
	call := func(method, path, body string) gjson.Result {
		request, _ := http.NewRequest(method, address+"/api/"+path, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+secret)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		said += string(text)
		return gjson.ParseBytes(text)
	}
	secret = call("POST", "pair", `{"code":`+pairing.Get("code").Raw+`}`).Get("secret").Str
	id := call("POST", "sessions", fmt.Sprintf(`{"agent":"claude","dir":%q,"mode":"ask"}`, home.Project)).Get("id").Str
	call("POST", "sessions/"+id+"/messages", `{"id":"first-message","text":"hello"}`)
	harness.Eventually(t, "the notification to fail", func() bool { return strings.Contains(hub.Output(), "Telegram") })
	harness.Eventually(t, "the quota to fail", func() bool { return strings.Contains(call("GET", "quota", "").Raw, "onsole") })
	call("GET", "setup", "")
	hub.Stop()
	return said + hub.Output()
}
