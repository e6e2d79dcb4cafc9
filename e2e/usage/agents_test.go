package usage

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

func TestCodexIsWhatTheAPIBilled(t *testing.T) {
	t.Parallel()
	b := newBill(t, "codex")
	b.cacheWrites = true
	b.api.SpeakResponses()
	b.PrependPath(harness.Tool(t, pinned.Node24) + "/bin")
	b.PrependPath(harness.Tool(t, pinned.GeminiAndCodex) + "/lib/node_modules/@agentclientprotocol/codex-acp/node_modules/.bin")
	config := fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "danger-full-access"
analytics.enabled = false
features.plugins = false
model_providers.mock = { name = "mock", base_url = "%s/v1", wire_api = "responses", env_key = "MOCK_KEY" }
`, b.api.URL)
	b.Write(t, ".codex/config.toml", config)
	b.Env["MOCK_KEY"] = "mock"
	b.MustRun(t, "git", "init", "--quiet")
	codex := func(args ...string) string {
		return b.MustRun(t, "codex", append([]string{"exec", "--json"}, args...)...)
	}

	var id string
	b.script("use-a-tool", mockapi.FreeformTool("exec", `text(await tools.exec_command({cmd:"ls"}))`))
	b.step(t, "a tool call", 2, func() { id = gjson.Get(codex("use-a-tool"), "thread_id").Str })
	b.script("hand-it-on", mockapi.Tool("collaboration.spawn_agent", object{"task_name": "errand", "message": "an-errand"}), mockapi.Tool("collaboration.wait_agent", object{}))
	b.step(t, "a resume with a sub-agent", 4, func() { codex("resume", id, "hand-it-on") })
	b.step(t, "a fork with another model", 1, func() { codex("-m", "gpt-5.4", "fork", id, "go on") })
	b.Write(t, ".codex/config.toml", "model_auto_compact_token_limit = 15000\n"+config)
	b.step(t, "a compaction", 2, func() { codex("resume", id, "and then?") })
	b.finish(t, 0, "subagent", "compaction")
}

func TestGeminiIsWhatTheAPIBilled(t *testing.T) {
	t.Parallel()
	b := newBill(t, "gemini")
	b.api.SpeakGemini()
	b.PrependPath(harness.Tool(t, pinned.Node24) + "/bin")
	b.PrependPath(harness.Tool(t, pinned.GeminiAndCodex) + "/bin")
	settings := object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}, "folderTrust": object{"enabled": false}},
		"privacy":  object{"usageStatisticsEnabled": false},
		"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
	}
	b.Write(t, ".gemini/settings.json", encode(t, settings))
	b.Env["GEMINI_API_KEY"], b.Env["GOOGLE_GEMINI_BASE_URL"], b.Env["GEMINI_CLI_NO_RELAUNCH"] = "mock", b.api.URL, "true"
	// Summaries and compressions are the calls that offer no tool.
	b.unrecorded = func(r mockapi.Request) bool { return !offersTools(r) }
	gemini := func(model string, args ...string) string {
		return b.MustRun(t, "gemini", append([]string{"--yolo", "--output-format", "json", "-m", model}, args...)...)
	}

	var id string
	b.script("use-a-tool", mockapi.Tool("run_shell_command", object{"command": "ls"}), mockapi.Tool("invoke_agent", object{"agent_name": "generalist", "prompt": "an-errand"}))
	b.script("an-errand", mockapi.Tool("complete_task", object{"result": object{"response": "done"}}))
	b.step(t, "a tool call and a sub-agent", 4, func() {
		id = gjson.Get(gemini("gemini-2.5-flash", "-p", "use-a-tool"+filler), "session_id").Str
	})
	b.step(t, "a fork", 1, func() {
		gemini("gemini-2.5-flash", "--session-file", only(t, b.Path(".gemini/tmp/*/chats/*.jsonl")), "-p", "go on")
	})
	settings["model"] = object{"compressionThreshold": 0.001}
	b.Write(t, ".gemini/settings.json", encode(t, settings))
	b.step(t, "a resume with another model and a compression", 2, func() { gemini("gemini-2.5-pro", "--resume", id, "-p", "and then?") })
	b.finish(t, 2, "subagent")
}

func TestOpenCodeIsWhatTheAPIBilled(t *testing.T) {
	t.Parallel()
	b := newBill(t, "opencode")
	b.PrependPath(harness.Tool(t, pinned.OpenCode) + "/bin")
	options := object{"baseURL": b.api.URL + "/v1", "apiKey": "mock"}
	config := func(context int) string {
		return encode(t, object{"model": "mock/glm-5", "share": "disabled", "snapshot": false, "provider": object{
			"mock":      object{"npm": "@ai-sdk/openai-compatible", "options": options, "models": object{"glm-5": object{"limit": object{"context": context, "output": 1000}}}},
			"anthropic": object{"options": options},
		}})
	}
	b.Write(t, ".config/opencode/opencode.json", config(200_000))
	for _, name := range []string{"MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
		b.Env["OPENCODE_DISABLE_"+name] = "1"
	}
	b.Env["HTTPS_PROXY"] = b.api.URL // it may try to download its tools
	b.unrecorded = func(r mockapi.Request) bool { return r.Contains("Generate a title") }
	opencode := func(args ...string) string {
		return b.MustRun(t, "opencode", append([]string{"run", "--format", "json"}, args...)...)
	}

	var id string
	b.script("use-a-tool", mockapi.Tool("bash", object{"command": "ls", "description": "List"}),
		mockapi.Tool("task", object{"description": "Help", "prompt": "an-errand", "subagent_type": "general"}))
	b.script("an-errand")
	b.step(t, "a tool call and a sub-agent", 5, func() { id = gjson.Get(opencode("use-a-tool"), "sessionID").Str })
	b.cacheWrites = true
	b.step(t, "a fork with another model", 1, func() { opencode("--session", id, "--fork", "-m", "anthropic/claude-sonnet-4-6", "go on") })
	b.cacheWrites, b.small = false, true
	b.Write(t, ".config/opencode/opencode.json", config(20_000))
	b.step(t, "a resume with a compaction", 2, func() { opencode("--session", id, "and then?") })
	b.finish(t, 1, "subagent", "compaction")
}

func TestKimiIsWhatTheAPIBilled(t *testing.T) {
	t.Parallel()
	b := newBill(t, "kimi")
	b.UseKimiAndQwen(t)
	config := func(context int) string {
		text := fmt.Sprintf("default_model = \"a\"\n[providers.mock]\ntype = \"kimi\"\nbase_url = \"%s/v1\"\napi_key = \"mock\"\n", b.api.URL)
		for alias, model := range map[string]string{"a": "kimi-k2.5", "b": "kimi-k2.6"} {
			text += fmt.Sprintf("[models.%s]\nprovider = \"mock\"\nmodel = %q\nmax_context_size = %d\ncapabilities = [\"thinking\", \"tool_use\"]\n", alias, model, context)
		}
		return text
	}
	b.Write(t, ".kimi-code/config.toml", config(262_144))

	b.script("use-a-tool", mockapi.Bash("ls"), mockapi.Tool("Agent", object{"description": "Help", "prompt": "an-errand", "subagent_type": "coder", "run_in_background": false}))
	b.script("an-errand")
	b.step(t, "a tool call and a sub-agent", 4, func() { b.MustRun(t, "kimi", "-p", "use-a-tool") })
	id := filepath.Base(only(t, b.Path(".kimi-code/sessions/wd_*/session_*")))
	b.step(t, "a fork with another model", 1, func() {
		b.MustRun(t, "kimi", "fork", "--yes", id)
		both, _ := filepath.Glob(b.Path(".kimi-code/sessions/wd_*/session_*"))
		fork := slices.DeleteFunc(both, func(dir string) bool { return filepath.Base(dir) == id })[0]
		b.MustRun(t, "kimi", "--session", filepath.Base(fork), "-m", "b", "-p", "go on")
	})
	b.small = true
	b.Write(t, ".kimi-code/config.toml", config(24_000))
	b.step(t, "a resume with a compaction", 2, func() { b.MustRun(t, "kimi", "--session", id, "-p", "and then?") })
	b.finish(t, 0, "subagent", "compaction")
}

func TestQwenIsWhatTheAPIBilled(t *testing.T) {
	t.Parallel()
	b := newBill(t, "qwen")
	b.UseKimiAndQwen(t)
	b.api.SpeakGemini()
	model := func(id, base string) object { return object{"id": id, "baseUrl": base, "envKey": "OPENAI_API_KEY"} }
	b.Write(t, ".qwen/settings.json", encode(t, object{
		"security": object{"auth": object{"selectedType": "openai"}},
		"model":    object{"name": "qwen3-coder-plus"},
		"modelProviders": object{
			"openai":    []object{model("qwen3-coder-plus", b.api.URL+"/v1")},
			"anthropic": []object{model("claude-sonnet-4-6", b.api.URL)},
			"gemini":    []object{model("gemini-2.5-flash", b.api.URL)},
		},
		"privacy": object{"usageStatisticsEnabled": false},
		"general": object{"enableAutoUpdate": false},
	}))
	b.Env["OPENAI_API_KEY"], b.Env["QWEN_CODE_NO_RELAUNCH"] = "mock", "true"
	const id = "0a000000-0000-4000-8000-000000000001"
	qwen := func(args ...string) { b.MustRun(t, "qwen", append([]string{"--approval-mode", "yolo"}, args...)...) }

	b.script("use-a-tool", mockapi.Tool("run_shell_command", object{"command": "ls"}),
		mockapi.Tool("agent", object{"description": "Help", "prompt": "an-errand", "subagent_type": "general-purpose", "run_in_background": false}))
	b.script("an-errand")
	b.step(t, "a tool call and a sub-agent", 4, func() { qwen("--session-id", id, "-p", "use-a-tool"+filler) })
	b.step(t, "a fork with Google's protocol", 1, func() {
		qwen("--resume", id, "--fork-session", "--auth-type", "gemini", "-m", "gemini-2.5-flash", "-p", "go on")
	})
	b.cacheWrites, b.writesAsInput = true, true
	b.step(t, "a resume with Anthropic's protocol", 1, func() { qwen("--resume", id, "--auth-type", "anthropic", "-m", "claude-sonnet-4-6", "-p", "and then?") })
	b.cacheWrites = false
	b.step(t, "a compaction", 1, func() {
		b.Run(t, "qwen", "--resume", id, "--auth-type", "openai", "-m", "qwen3-coder-plus", "-p", "/compress")
	})
	b.finish(t, 0, "subagent", "compaction")
}

// filler makes a conversation longer than its summary.
var filler = strings.Repeat(" and so on", 2000)

func encode(t testing.TB, value any) string {
	text, err := json.Marshal(value)
	must(t, err)
	return string(text)
}

func only(t testing.TB, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		t.Fatalf("%s matches %q", pattern, paths)
	}
	return paths[0]
}
