package hook

import (
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

func TestLaunchOutsideTmux(t *testing.T) {
	home := "HOME=" + t.TempDir()
	start := func(source string, environ ...string) string {
		return launch(t.Context(), settings.FromEnviron(append(environ, home, "CLAUDE_PID=7")), "cloudcli-panel", "id", source)
	}
	for _, quiet := range []string{start("startup", "CLOUDCLI_PANEL_MOD=id"), start("startup", "CLAUDE_PANEL_SPLIT=false"), start("clear"), start("compact")} {
		if quiet != "" {
			t.Errorf("no split was wanted, but: %s", quiet)
		}
	}
	if said := start("startup", "CLOUDCLI_PANEL_MOD=of-an-outer-session"); !strings.Contains(said, "needs tmux") || !strings.Contains(said, "--pid 7") {
		t.Errorf("without mods: %q", said)
	}
	if start("startup") != "" || start("resume", "CLAUDE_PANEL_SPLIT=true") == "" {
		t.Error("want it said again only to a user who asked for a split")
	}
}

func TestOnlyANewSessionWithNoNameIsTitled(t *testing.T) {
	for _, c := range []struct{ setting, fields, want string }{
		{"true", `"source":"startup"`, "shop"},
		{"", `"source":"startup"`, ""},
		{"true", `"source":"startup","session_title":"mine"`, ""},
		{"true", `"source":"resume"`, ""},
		{"true", `"source":"clear"`, ""},
	} {
		s := settings.FromEnviron([]string{"HOME=" + t.TempDir(), "CLAUDE_PANEL_SPLIT=false", "CLAUDE_PANEL_SESSION_TITLE=" + c.setting})
		out, err := Answer(t.Context(), s, "cloudcli-panel", SessionStart, strings.NewReader(`{"cwd":"/src/shop",`+c.fields+"}"))
		if err != nil || out.Specific.SessionTitle != c.want {
			t.Errorf("%+v: got %+v, %v", c, out, err)
		}
	}
}
