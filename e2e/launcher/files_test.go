package launcher

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestSettingsAndRestoreLeaveNoTrace(t *testing.T) {
	home, _ := newHome(t)
	stock := files(t, home)
	off := []string{"CLOUDCLI_STEER=0", "CLOUDCLI_LINKS=0", "CLOUDCLI_WORKTREES=0", "CLOUDCLI_SESSION_CWD=0", "CLOUDCLI_COST=0"}
	report := patchOnly(t, home, off...)
	without := files(t, home)
	for _, setting := range off {
		if !strings.Contains(report, "off: "+setting) {
			t.Errorf("the report does not mention %s:\n%s", setting, report)
		}
	}
	for file := range without {
		if strings.Contains(file, "/kit-") && (strings.Contains(file, "/steer/") || strings.Contains(file, "/links/")) {
			t.Errorf("%s is there though its feature is off", file)
		}
	}

	if report := patchOnly(t, home); !strings.Contains(report, "anchors: 5/5 ok") {
		t.Errorf("the report:\n%s", report)
	}
	with := files(t, home)
	patchOnly(t, home)
	wantFiles(t, with, files(t, home))

	patchOnly(t, home, off...)
	again := files(t, home)
	maps.DeleteFunc(again, func(file, _ string) bool {
		return strings.Contains(file, "/kit-") && with[file] != "" && without[file] == ""
	})
	wantFiles(t, without, again)

	patchOnly(t, home, "CLOUDCLI_FRONTEND=0")
	if page := home.Read(t, filepath.Join(home.Package(), "dist/index.html")); !strings.Contains(page, `src="/assets/index-`) {
		t.Errorf("CLOUDCLI_FRONTEND=0 left the page on the copy:\n%s", page)
	}
	home.MustRun(t, "cloudcli-patch", "restore")
	wantFiles(t, stock, files(t, home))
}

func TestAKillWhileFilesAreSwitchedLeavesAServerThatStarts(t *testing.T) {
	home, _ := newHome(t)
	patchOnly(t, home)
	whole := files(t, home)

	// The server's files switch in the order of their names, and these come first, midway and last.
	for _, file := range []string{"index.js", "modules/providers/list/claude/claude-runtime.provider.js", "modules/websocket/services/chat-websocket.service.js"} {
		home.MustRun(t, "cloudcli-patch", "restore")
		patcher := harness.Start(t, home.Command("cloudcli-patch", "apply"))
		for !patcher.Exited() {
			if _, err := os.Stat(filepath.Join(home.Package(), "dist-server/server", file+".kitorig")); err == nil {
				_ = patcher.Cmd.Process.Kill()
			}
		}
		server := home.StartStock(t)
		answers(t, server)
		server.Stop()
		patchOnly(t, home)
		wantFiles(t, whole, files(t, home))
	}
}

func TestAPackageThatCannotBeWrittenStillStarts(t *testing.T) {
	withoutRoot := ""
	if os.Geteuid() == 0 {
		withoutRoot = "setpriv --bounding-set -dac_override "
	}
	for name, c := range map[string]struct{ script, says string }{
		"no room":   {`ulimit -f 2048; exec cloudcli-start`, "file too large"},
		"read-only": {`chmod -R a-w "$0"; exec ` + withoutRoot + `cloudcli-start`, "set CLOUDCLI_PREFIX"},
	} {
		t.Run(name, func(t *testing.T) {
			home, _ := newHome(t)
			stock := files(t, home)
			defer home.MustRun(t, "chmod", "-R", "u+w", home.Package())
			server := home.Serve(t, "bash", "-c", c.script, home.Package())
			refusesWithoutTheToken(t, server)
			signsUpThroughTheLink(t, server)
			inShellTab(t, server.SignIn(t), dumpEnv("shell"))
			if database := dumped(t, home, "shell")["DATABASE_PATH"]; database != "" {
				t.Errorf("the Shell tab has DATABASE_PATH=%s", database)
			}
			if !strings.Contains(server.Output(), c.says) {
				t.Errorf("the launcher said:\n%s", server.Output())
			}
			answers(t, server)
			wantFiles(t, stock, files(t, home))
		})
	}
}

func answers(t *testing.T, server *harness.Server) {
	t.Helper()
	chat := server.Chat(t)
	chat.Send("hello")
	chat.WaitText(mockapi.DefaultText)
}
