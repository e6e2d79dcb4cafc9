package appearance

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// turn returns the request that the real Claude Code makes for a turn on an alias.
func turn(t *testing.T, a app, chat *harness.Chat, alias string) mockapi.Request {
	t.Helper()
	marker := "turn on <" + alias + "> in " + t.Name()
	a.api.Script(marker, mockapi.Say("ok"))
	chat.Options["effort"] = "max"
	a.Post(t, "/api/providers/claude/sessions/"+chat.Session+"/active-model", map[string]string{"model": alias})
	chat.Turn(marker)
	return a.api.WaitStep(t, marker, 0)
}

func catalog(t *testing.T, a app) (values []string) {
	for _, value := range a.Get(t, "/api/providers/claude/models").Get("data.models.OPTIONS.#.value").Array() {
		values = append(values, value.Str)
	}
	return values
}

func TestTurnsArePinnedToWhatIsServed(t *testing.T) {
	a := shared(t)
	chat := a.Chat(t)
	// Every turn after the first resumes the session, and "best" has left the menu.
	for _, c := range []struct{ alias, model string }{
		{"default", "aws/claude-opus-5"}, {"best", "aws/claude-opus-5"}, {"sonnet[1m]", "claude-sonnet-4-6"},
	} {
		request := turn(t, a, chat, c.alias)
		if effort := request.Body.Get("output_config.effort").Str; request.Model != c.model || effort != "max" {
			t.Errorf("%s went to %s at effort %q, want %s at max", c.alias, request.Model, effort, c.model)
		}
		if betas := request.Header.Get("Anthropic-Beta"); c.alias == "sonnet[1m]" && !strings.Contains(betas, "context-1m") {
			t.Errorf("%s lost its context: the betas are %s", c.alias, betas)
		}
	}
}

func TestAListIsLearnedAndOutlivesTheGateway(t *testing.T) {
	home, api := harness.NewCloudCLIHome(t)
	home.Install(t, "cloudcli-models")
	listed := make(chan struct{}, 1)
	api.Handle("GET 127.0.0.1/v1/models", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-listed:
			w.Write([]byte(`{"data":[{"id":"claude-sonnet-5"},{"id":"claude-fable-5-1"}]}`))
		case <-r.Context().Done():
		}
	})
	a := app{home.Launch(t), api}
	if got := catalog(t, a); slices.Contains(got, "fable") || slices.Contains(got, "best") || !slices.Contains(got, "opus") {
		t.Errorf("with no list the menu is %v", got)
	}
	listed <- struct{}{}
	harness.Eventually(t, "the menu to follow the list", func() bool {
		return slices.Equal(catalog(t, a), []string{"default", "best", "fable", "sonnet", "sonnet[1m]"})
	})

	// The gateway now hangs, and the very first turn is pinned from the cache.
	a.Stop()
	home.Env["CLOUDCLI_DROP_MODELS"] = "haiku"
	a.Server = home.Launch(t)
	if got := turn(t, a, a.Chat(t), "default").Model; got != "claude-sonnet-5" {
		t.Errorf("with no Opus served, default went to %s", got)
	}
	if got := catalog(t, a); len(got) != 8 || slices.Contains(got, "haiku") {
		t.Errorf("with haiku dropped the menu is %v", got)
	}
}

func TestAForcedPinBeatsSettings(t *testing.T) {
	home, api := harness.NewCloudCLIHome(t)
	home.Install(t, "cloudcli-models")
	api.SetModels("claude-opus-5", "claude-sonnet-5")
	home.Write(t, ".claude/settings.json", `{"env":{"ANTHROPIC_DEFAULT_OPUS_MODEL":"claude-opus-4-7","ANTHROPIC_DEFAULT_SONNET_MODEL":"claude-sonnet-4-6"}}`)
	home.Write(t, ".config/cloudcli/options", "CLOUDCLI_MODEL_PIN=claude-opus-4-8\n")
	a := app{home.Launch(t), api}
	chat := a.Chat(t)
	for alias, want := range map[string]string{"opus": "claude-opus-4-8", "sonnet": "claude-sonnet-4-6"} {
		if got := turn(t, a, chat, alias).Model; got != want {
			t.Errorf("%s went to %s, want %s", alias, got, want)
		}
	}
}

func TestWithNoGatewayTheMenuIsClaudeCodesOwn(t *testing.T) {
	home, api := harness.NewHome(t), mockapi.Start(t)
	home.UseClaude(t, api)
	home.Install(t, "cloudcli-models")
	// With no gateway there is no base URL, so a proxy keeps any request on this machine.
	home.Env["HTTPS_PROXY"] = home.Env["ANTHROPIC_BASE_URL"]
	delete(home.Env, "ANTHROPIC_BASE_URL")
	home.Write(t, ".claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch \"$HOME/hooked\""}]}]}}`)

	menu := gjson.Parse(home.MustRun(t, "cloudcli-models", "menu", "--json"))
	const want = `["claude-opus-5-6","claude-opus-5-6","claude-fable-5-2","claude-sonnet-5-6","claude-sonnet-5-6[1m]",` +
		`"claude-opus-5-6","claude-opus-5-6[1m]","claude-haiku-5-5","claude-sonnet-5-6"]`
	if menu.Get("entries.#.model").Raw != want || menu.Get("pins.#").Int() != 0 || menu.Get("entries.#.dropped").Raw != "[]" {
		t.Errorf("the menu is %s", menu.Raw)
	}
	if left := home.MustRun(t, "find", home.Dir, "-name", "hooked", "-o", "-name", "*.jsonl"); left != "" {
		t.Errorf("asking Claude Code left %s", left)
	}
}
