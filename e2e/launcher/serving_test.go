package launcher

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestAServerListensOnLoopbackAndOnlyOnce(t *testing.T) {
	home, _ := newHome(t)
	home.Launch(t)
	if note := home.Read(t, ".cloudcli/local-server.json"); !strings.Contains(note, `"host": "127.0.0.1"`) {
		t.Errorf("the server listens on %s", note)
	}
	if second := home.Run(t, "cloudcli-start"); second.Code != 1 || !strings.Contains(second.Stderr, "already serving") {
		t.Errorf("a second start: %+v", second)
	}
}

func TestTheFirstLoadIsSmallAndADiagramKeepsThePatchedApp(t *testing.T) {
	home, api := newHome(t)
	server := home.Launch(t)
	page := converse(t, server, api)
	loaded := page.Eval(`performance.getEntriesByType("resource").filter(r => /\.(js|css)(\?|$)/.test(r.name)).reduce((sum, r) => sum + r.encodedBodySize, 0)`).Int()
	t.Logf("scripts and styles: %d bytes", loaded)
	if loaded < 500_000 || loaded > 1_300_000 {
		t.Errorf("the first load is %d bytes, want at most 1.3 MB", loaded)
	}

	api.Script("draw it", mockapi.Say("```mermaid\ngraph TD; Alpha-->Beta\n```"))
	page.Eval(`void (window.composer = document.querySelector('` + harness.Composer + `'))`)
	page.Send("draw it")
	page.Wait(`[...document.querySelectorAll(".chat-message svg")].some(svg => svg.textContent.includes("Alpha"))`)
	if !page.Eval(`composer.isConnected`).Bool() {
		t.Error("the app was mounted again")
	}
}

func TestPatchingUnderALiveServerWaitsForItsRestart(t *testing.T) {
	home, api := newHome(t)
	server := home.StartStock(t)
	patchOnly(t, home)
	page := converse(t, server, api)
	const chip = `[aria-label="Show token usage"]`
	page.WaitFor(chip + `[title$="used"]`)

	server.Stop()
	page.Eval(`window.stoppedAt = performance.now()`)
	home.Launch(t)
	page.Wait(`performance.getEntriesByName("` + server.URL + `/api/kit/features").some(r => r.startTime > window.stoppedAt && r.responseStatus === 200)`)
	page.Send("good morning")
	page.WaitFor(chip + `[title*="% of"]`)
}

func TestWhatIsWrongComesWithItsCure(t *testing.T) {
	home, _ := newHome(t)
	expect := func(code int, env []string, says ...string) {
		t.Helper()
		result := home.Run(t, "env", append(env, "cloudcli-start")...)
		for _, want := range says {
			if result.Code != code || !strings.Contains(result.Stderr, want) {
				t.Errorf("%v: want exit %d and %q, got %+v", env, code, want, result)
			}
		}
	}
	busy := mockapi.Start(t).URL
	expect(1, []string{"PORT=" + busy[strings.LastIndex(busy, ":")+1:]}, "is in use", "hint: choose another: PORT=")
	expect(2, []string{"PORT=http"}, "set it to a port")
	expect(2, []string{"CLOUDCLI_PATCH_ONLY=1", "CLOUDCLI_STEER=maybe"}, "set it to 1 or 0")

	oldNode := filepath.Dir(home.Write(t, "old/node", "#!/bin/sh\necho v18.20.0\n"))
	expect(1, []string{"CLOUDCLI_PATCH_ONLY=1", "PATH=" + oldNode + ":" + home.Env["PATH"]}, "node is v18.20.0", "nvm install")

	// A version manager moves to another Node, and its shim stays as it was.
	node := strings.TrimSpace(home.MustRun(t, "sh", "-c", "command -v node"))
	shim := filepath.Dir(home.Write(t, "shims/node", "#!/bin/sh\nexec \"${CHOSEN:-"+node+"}\" \"$@\"\n"))
	shimmed := []string{"PATH=" + shim + ":" + home.Env["PATH"], "PORT=" + strconv.Itoa(harness.FreePort(t))}
	patchOnly(t, home, shimmed...)
	expect(1, append(shimmed, "CHOSEN="+filepath.Join(oldNode, "node")), "node is v18.20.0")

	// A module that was built for another Node loads, and fails only on its first database.
	modules := filepath.Join(home.Package(), "node_modules")
	installed, _ := os.Readlink(modules)
	home.MustRun(t, "sh", "-c", `rm "$0" && mkdir "$0" && cd "$1" && ln -s "$1"/bcrypt "$1"/node-pty "$1"/bindings "$0" &&
		mkdir "$0"/better-sqlite3 && cp -R better-sqlite3/lib better-sqlite3/package.json "$0"/better-sqlite3`, modules, installed)
	home.Write(t, filepath.Join(modules, "better-sqlite3/build/Release/better_sqlite3.node"), "not for this Node")
	expect(1, []string{"CLOUDCLI_PATCH_ONLY=1"}, "better-sqlite3 does not work", "npm rebuild better-sqlite3\n")
}

func TestAMissingClaudeIsSaidAndNpmIsNeverAsked(t *testing.T) {
	home := harness.NewHome(t)
	home.AddCloudCLI(t)
	home.PrependPath(filepath.Dir(home.Write(t, "fake/npm", "#!/bin/sh\ntouch \"$HOME/asked\"\n")))
	home.Env["CLAUDE_CLI_PATH"] = home.Path("no-claude")
	server := home.Launch(t)
	if _, err := os.Stat(home.Path("asked")); err == nil || !strings.Contains(server.Output(), "Claude chats will fail\nhint: ") {
		t.Errorf("npm was asked (%v), or the launcher said:\n%s", err == nil, server.Output())
	}
}
