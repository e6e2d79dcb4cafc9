package tab

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// newHome makes a home with some files, and returns its settings.
func newHome(t *testing.T, files map[string]string, env ...string) *settings.Settings {
	home := filepath.Join(t.TempDir(), "a home")
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return settings.FromEnviron(append(env, "HOME="+home))
}

func TestATokenGoesOnlyToItsOwnHost(t *testing.T) {
	const (
		own     = "LITELLM_BASE_URL=https://own.test "
		gateway = "ANTHROPIC_BASE_URL=https://env.test/v1 "
		token   = "ANTHROPIC_AUTH_TOKEN=sk-env "
		pair    = `"ANTHROPIC_BASE_URL":"https://file.test","ANTHROPIC_AUTH_TOKEN":"sk-file"`
	)
	for _, tc := range []struct{ env, block, want string }{
		{"", "", "none"},
		{own + gateway + token + "LITELLM_TOKEN=sk-own LITELLM_TOKEN_FILE=~/key", pair, "own.test sk-own"},
		{own + "LITELLM_TOKEN_FILE=~/key", pair, "own.test sk-saved"},
		{gateway + token, pair, "env.test sk-env"},
		{"", pair, "file.test sk-file"},
		{gateway, pair, "file.test sk-file"},
		{token, pair, "file.test sk-file"},
		{token, `"ANTHROPIC_BASE_URL":"https://file.test"`, "file.test sk-env"},
		{gateway, `"ANTHROPIC_AUTH_TOKEN":"sk-file"`, "env.test sk-file"},
		{gateway + "LITELLM_TOKEN=sk-own", "", "env.test sk-own"},
		{gateway + token + "LITELLM_BASE_URL=https://ENV.test:443", "", "ENV.test:443 sk-env"},
		{gateway + token + "LITELLM_BASE_URL=http://env.test", "", "incomplete"},
		{own + gateway + token, pair, "incomplete"},
		{own + token, "", "incomplete"},
		{"LITELLM_TOKEN=sk-own ANTHROPIC_BASE_URL=https://api.anthropic.com", "", "incomplete"},
		{token + "ANTHROPIC_BASE_URL=https://api.anthropic.com/", "", "none"},
		{gateway, "", "none"},
		{gateway + token + "LITELLM_BASE_URL=none", "", "none"},
	} {
		files := map[string]string{".claude/settings.json": "\ufeff{\"env\":{" + tc.block + "}}\r\n", "key": "\ufeff sk-saved\r\n\r\n"}
		proxy, err := FindProxy(newHome(t, files, strings.Fields(tc.env)...), "")
		got := "none"
		switch {
		case errors.Is(err, ErrIncomplete):
			got = "incomplete"
		case err != nil:
			got = err.Error()
		case proxy != nil:
			got = proxy.Host() + " " + proxy.Token
		}
		if got != tc.want {
			t.Errorf("%s with {%s} gives %q, want %q", tc.env, tc.block, got, tc.want)
		}
	}
}

func TestBadSettingsAreNamedWithoutTheKey(t *testing.T) {
	for _, tc := range []struct{ file, text, flag, want string }{
		{"key", "", "~/key", "is empty"},
		{"key", "LITELLM_TOKEN=sk-MARKED", "~/key", "the key alone"},
		{"key", `"sk-MARKED"`, "~/key", "the key alone"},
		{"key", "sk-MARKED\nsk-other", "~/key", "the key alone"},
		{"key", strings.Repeat("k", 17<<10), "~/key", "16 KiB"},
		{"key", "", "~/absent", "no such file"},
		{"key", "", "sk-MARKED", "not the key"},
		{".claude/settings.json", `{"env":{"ANTHROPIC_AUTH_TOKEN":"sk-MARKED",}}`, "", "not valid JSON"},
	} {
		_, err := FindProxy(newHome(t, map[string]string{tc.file: tc.text}, "LITELLM_BASE_URL=https://own.test"), tc.flag)
		if text := fmt.Sprint(err); !strings.Contains(text, tc.want) || strings.Contains(text, "MARKED") {
			t.Errorf("%.40q gives %q, want %q", tc.text, text, tc.want)
		}
	}
}
