// Package hub_test drives cloudcli-hub with the real claude, kimi and qwen, from Chromium at phone size.
package hub_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

type object = map[string]any

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == tickerFlag {
		runTicker()
		return
	}
	if len(os.Args) > 1 && os.Args[1] == mcpFlag {
		runMCPServer()
		return
	}
	harness.Main(m)
}

// A hub is cloudcli-hub in a home of its own, whose Project is a repository.
type hub struct {
	*harness.Home
	api     *mockapi.Server
	process *harness.Process
	url     string
	secret  string
}

// newHub has claude, and is not started yet.
func newHub(t testing.TB) *hub {
	h := &hub{Home: harness.NewHomeNamed(t, "a home"), api: mockapi.Start(t)}
	h.Install(t, "cloudcli-hub")
	h.UseClaude(t, h.api)
	port := fmt.Sprint(harness.FreePort(t))
	h.url, h.Env["HUB_PORT"], h.Env["USAGE_PROVIDERS"] = "http://127.0.0.1:"+port, port, "none"
	h.Env["IS_SANDBOX"] = "1" // claude refuses full mode to root without it
	h.MustRun(t, "git", "init", "--quiet", "--initial-branch=main")
	return h
}

// addKimiAndQwen gives each two models, and a rule that allows "touch planned*". qwen may also write planned.md.
func (h *hub) addKimiAndQwen(t testing.TB) {
	h.UseKimiAndQwen(t)
	base := h.api.URL + "/v1"
	kimi := fmt.Sprintf("default_model = \"a\"\n[providers.mock]\ntype = \"kimi\"\nbase_url = %q\napi_key = \"mock\"\n", base)
	for _, alias := range []string{"a", "b"} {
		kimi += fmt.Sprintf("[models.%s]\nprovider = \"mock\"\nmodel = \"mock-%[1]s\"\nmax_context_size = 262144\n"+
			"capabilities = [\"thinking\", \"tool_use\"]\n", alias)
	}
	kimi += "[[permission.rules]]\ndecision = \"allow\"\npattern = \"Bash(touch planned*)\"\n"
	h.Write(t, ".kimi-code/config.toml", kimi)
	h.Env["KIMI_DISABLE_TELEMETRY"], h.Env["KIMI_CODE_NO_AUTO_UPDATE"] = "1", "1"

	model := func(id string) object { return object{"id": id, "baseUrl": base, "envKey": "OPENAI_API_KEY"} }
	h.Write(t, ".qwen/settings.json", string(encode(t, object{
		"security":       object{"auth": object{"selectedType": "openai"}},
		"permissions":    object{"allow": []string{"Bash(touch planned*)", "Edit(./planned.md)"}},
		"model":          object{"name": "mock-a"},
		"modelProviders": object{"openai": []object{model("mock-a"), model("mock-b")}},
		"memory":         object{"enableManagedAutoMemory": false, "enableManagedAutoDream": false},
		"ui":             object{"enableFollowupSuggestions": false},
		"privacy":        object{"usageStatisticsEnabled": false},
		"general":        object{"enableAutoUpdate": false},
	})))
	h.Env["OPENAI_API_KEY"], h.Env["OPENAI_BASE_URL"] = "mock", base
}

// addGeminiAndCodex configures both as a user would. Each has the tool of runMCPServer.
func (h *hub) addGeminiAndCodex(t testing.TB) {
	h.PrependPath(harness.Tool(t, pinned.Node24) + "/bin")
	h.PrependPath(harness.Tool(t, pinned.GeminiAndCodex) + "/bin")
	h.api.SpeakGemini()
	h.api.SpeakResponses()
	asks := func(id string) object { return object{"ask": object{"id": id, "allows": "Asks first."}} }
	h.Write(t, ".config/cloudcli/hub-agents.json", string(encode(t, object{
		"gemini": object{"command": []string{"gemini", "--acp", "-m", "gemini-2.5-flash"}, "modes": asks("default")},
		"codex":  object{"command": []string{"codex-acp"}, "modes": asks("read-only")},
	})))
	h.Write(t, ".gemini/settings.json", string(encode(t, object{
		"security":   object{"auth": object{"selectedType": "gemini-api-key"}, "folderTrust": object{"enabled": false}},
		"privacy":    object{"usageStatisticsEnabled": false},
		"general":    object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"mcpServers": mcpServers(t),
	})))
	h.Write(t, ".codex/config.toml", fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.mock = { name = "mock", base_url = "%s/v1", wire_api = "responses", env_key = "MOCK_KEY" }
mcp_servers.db = { command = %q, args = [%q] }
`, h.api.URL, self(t), mcpFlag))
	h.Env["GEMINI_API_KEY"], h.Env["GOOGLE_GEMINI_BASE_URL"], h.Env["MOCK_KEY"] = "mock", h.api.URL, "mock"
}

func (h *hub) start(t testing.TB) *hub {
	t.Helper()
	h.process = harness.Start(t, h.Command("cloudcli-hub"))
	harness.Eventually(t, "the hub to listen", func() bool {
		if h.process.Exited() {
			t.Fatalf("the hub ended: %s", h.process.Output())
		}
		return strings.Contains(h.process.Output(), "serving")
	})
	if h.secret == "" {
		h.secret = h.call(t, "POST", "pair", object{"code": h.pair(t).Get("code").Str}).Get("secret").Str
	}
	return h
}

func (h *hub) pair(t testing.TB) gjson.Result {
	return gjson.Parse(h.MustRun(t, "cloudcli-hub", "pair", "--json"))
}

func encode(t testing.TB, value any) []byte {
	data, err := json.Marshal(value)
	must(t, err)
	return data
}

// self is this test binary, which also plays an agent and an MCP server.
func self(t testing.TB) string {
	path, err := os.Executable()
	must(t, err)
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (h *hub) request(t testing.TB, method, path string, body any) *http.Response {
	t.Helper()
	var content io.Reader
	if body != nil {
		content = bytes.NewReader(encode(t, body))
	}
	request, err := http.NewRequest(method, h.url+"/api/"+path, content)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+h.secret)
	request.Close = true // the hub may be restarted
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	return response
}

// call is a request that must succeed.
func (h *hub) call(t testing.TB, method, path string, body any) gjson.Result {
	t.Helper()
	response := h.request(t, method, path, body)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s %s %v", method, path, response.Status, data, err)
	}
	return gjson.ParseBytes(data)
}

func (h *hub) create(t testing.TB, agent, mode string) (id string) {
	return h.call(t, "POST", "sessions", object{"agent": agent, "dir": h.Project, "mode": mode}).Get("id").Str
}

func (h *hub) send(t testing.TB, id, text string) {
	h.call(t, "POST", "sessions/"+id+"/messages", object{"id": rand.Text(), "text": text})
}

func (h *hub) view(t testing.TB, id string) gjson.Result {
	return h.call(t, "GET", "sessions", nil).Get(fmt.Sprintf("#(id==%q)", id))
}

func (h *hub) waitState(t testing.TB, id, state string) {
	t.Helper()
	harness.Eventually(t, "the state "+state, func() bool { return h.view(t, id).Get("state").Str == state })
}

func (h *hub) exists(name string) bool {
	_, err := os.Stat(h.Project + "/" + name)
	return err == nil
}

// A phone is a paired browser.
type phone struct {
	*harness.Page
	t testing.TB
}

// open shows the list, or the session with an id. The test fails if the page throws, or breaks its CSP.
func (h *hub) open(t testing.TB, id string) phone {
	p := phone{harness.NewPage(t, harness.Phone), t}
	p.OnLoad(`addEventListener("securitypolicyviolation", (e) => console.error("CSP: " + e.violatedDirective))`)
	p.Goto(h.pair(t).Get("link").Str)
	p.WaitFor(".sessions > *")
	if id != "" {
		p.Eval(fmt.Sprintf(`location.hash = "#/s/%s"`, id))
		p.WaitFor(".chip")
	}
	t.Cleanup(func() {
		if errors := p.Errors(); len(errors) > 0 {
			t.Errorf("the page reported %q", errors)
		}
	})
	return p
}

func (p phone) say(text string) {
	p.t.Helper()
	p.Type("textarea", text)
	p.Click(".send")
}

// waitEnd waits for the nth turn to end, and checks how.
func (p phone) waitEnd(n int, outcome string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`document.querySelectorAll(".end").length >= %d`, n))
	if end := p.Texts(".end")[n-1]; !strings.HasPrefix(end, outcome) {
		p.t.Fatalf("turn %d ended with %q, want %s", n, end, outcome)
	}
}

func (p phone) choose(chip, option string) {
	p.t.Helper()
	p.Click(chip)
	p.ClickText("dialog .label", option)
	p.Wait(`!document.querySelector("dialog")`)
}

// look saves a light and a dark screenshot when E2E_SCREENSHOTS is set.
func (p phone) look(name string) {
	if os.Getenv("E2E_SCREENSHOTS") == "" {
		return
	}
	p.SetView(harness.PhoneDark)
	p.Screenshot("hub-" + name + "-dark")
	p.SetView(harness.Phone)
	p.Screenshot("hub-" + name)
}
