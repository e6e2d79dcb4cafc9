package modelsetup_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/modelsetup"
)

func TestDoctor(t *testing.T) {
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":[{"id":"claude-opus-4-8"},{"id":"claude-opus-5"}]}`)
	}))
	defer gateway.Close()
	for setting, want := range map[string]string{
		"A=":                                 "map[ANTHROPIC_DEFAULT_OPUS_MODEL:claude-opus-5]",
		"CLOUDCLI_MODEL_PIN=claude-opus-4-8": "info CLOUDCLI_MODEL_PIN is claude-opus-4-8, and the gateway serves a newer model",
		"ANTHROPIC_DEFAULT_OPUS_MODEL=claude-opus-5-6": "warn ANTHROPIC_DEFAULT_OPUS_MODEL is claude-opus-5-6, which the gateway does not list",
		"ANTHROPIC_DEFAULT_HAIKU_MODEL=claude-haiku-9": "which has no price cloudcli-models import",
	} {
		home := t.TempDir()
		s := settings.FromEnviron([]string{"HOME=" + home, "CLAUDE_CLI_PATH=" + home + "/absent", "ANTHROPIC_BASE_URL=" + gateway.URL, setting})
		st := modelsetup.Load(t.Context(), s, false)
		if got := fmt.Sprint(st.Doctor(), st.TerminalPins()); !strings.Contains(got, want) {
			t.Errorf("with %s:\n got %s\nwant %s", setting, got, want)
		}
	}
}
