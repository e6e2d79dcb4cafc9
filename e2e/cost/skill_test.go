package cost_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/slack"
)

func install(t testing.TB, home *harness.Home, files func(*settings.Settings, string) []part.File) {
	for _, file := range files(settings.FromEnviron(home.Environ()), "") {
		home.Write(t, strings.TrimPrefix(file.Path, home.Dir+"/"), string(file.Data))
	}
}

func TestClaudeLoadsTheSlackSkillAndReports(t *testing.T) {
	posted := make(chan string, 1)
	webhook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- string(body)
		io.WriteString(w, `{"ok":true}`)
	}))
	defer webhook.Close()

	home, api := harness.NewHome(t), mockapi.Start(t)
	home.UseClaude(t, api)
	home.Install(t, "cloudcli-slack-report")
	install(t, home, slack.Files)
	home.Write(t, ".config/cloudcli/options", "SLACK_REPORT_URL="+webhook.URL+"/triggers/MARKED-SECRET\n")
	api.Script("tell-me",
		mockapi.Answer(mockapi.Bash(`cloudcli-slack-report -t Done -m "all green"`)),
		mockapi.Say("Sent."))
	home.MustRun(t, "claude", "-p", "tell-me", "--allowedTools", "Bash")

	last := api.WaitStep(t, "tell-me", 1)
	if !last.Contains("Use when a long or unattended run has finished") || last.Contains("MARKED-SECRET") {
		t.Error("the model was not offered the skill, or was shown the URL")
	}
	if len(posted) == 0 || !strings.Contains(<-posted, `"message":"all green"`) {
		t.Error("the report did not reach Slack")
	}
}
