package appearance

import (
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/bundle/theme"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestMain(m *testing.M) { harness.Main(m) }

const themeFile = ".config/cloudcli/ide-theme.css"

type app struct {
	*harness.Server
	api *mockapi.Server
}

// shared is a themed CloudCLI behind a gateway that serves neither Fable nor the newest models.
var shared = harness.Shared(func(t testing.TB) app {
	home, api := harness.NewCloudCLIHome(t)
	home.Install(t, "cloudcli-models")
	home.Write(t, themeFile, string(theme.Default()))
	api.SetModels("claude-opus-4-8", "aws/claude-opus-5", "claude-sonnet-4-6", "claude-haiku-4-5")
	home.MustRun(t, "cloudcli-models", "menu")
	return app{home.Launch(t), api}
})
