package projects

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func TestOneRowPerRepository(t *testing.T) {
	a := newApp(t)
	root := gittest.Init(t, a.Home.Path("rows"))
	live := gittest.Add(t, root, root+".wt-1", "one")
	gone := gittest.Add(t, root, root+".gone", "gone")
	gittest.Run(t, root, "worktree", "remove", gone)
	gittest.Add(t, root, a.Home.Path("never added"), "")
	must(t, os.Mkdir(root+"-notes", 0o700))

	var ids, titles, badges []string
	for i := range 45 {
		titles = append(titles, fmt.Sprint("paged ", i))
		badges = append(badges, []string{"", ".wt-1", ".gone"}[i%3])
		dir := []string{root, live, gone}[i%3]
		ids = append(ids, a.write(t, session{dir: dir, title: titles[i], age: time.Duration(i+1) * time.Hour}))
	}
	a.write(t, session{dir: root + "-notes", title: "a lookalike", age: 99 * time.Hour})
	a.write(t, session{dir: "/Users/someone/rows", title: "another machine", age: 99 * time.Hour})
	a = a.launch(t)
	a.row(t, root+"-notes", 1)
	a.row(t, "/Users/someone/rows", 1)
	row := a.row(t, root, 45)
	rowID := row.Get("projectId").Str

	equal(t, "rows", slices.Sorted(slices.Values(a.rowsLike(t, root))), []string{root, root + "-notes"})
	equal(t, "first page", texts(row.Get("sessions.#.summary")), titles[:20])
	equal(t, "badges", texts(row.Get("sessions.#.checkout.badge")), badges[:20])
	equal(t, "checkouts", texts(row.Get("repository.checkouts.#.name")), []string{"main", "never added", ".wt-1"})
	equal(t, "branches", texts(row.Get("repository.checkouts.#.branch")), []string{"main", "detached", "one"})

	recent := a.Get(t, "/api/providers/sessions/recent?limit=100").Get(fmt.Sprintf("data.conversations.#(projectId==%q)#", rowID))
	equal(t, "recent conversations", texts(recent.Get("#.sessionTitle")), titles)
	equal(t, "their badges", texts(recent.Get("#.checkout.badge")), badges)

	_, found := a.Do(t, "GET", "/api/providers/search/sessions?q="+url.QueryEscape("paged 43"), nil)
	equal(t, "search results under the row, by title and by text", strings.Count(found, `"projectId":"`+rowID+`"`), 2)

	t.Run("in the sidebar", func(t *testing.T) {
		page := openProjects(t, a, harness.Desktop, "/session/"+ids[0])
		page.WaitText(sessionLinks, "paged 19")
		// While the sidebar has another update pending, here a star, stock CloudCLI would say "Loading" for good.
		page.Eval(`(() => {
			document.querySelector('[title="Add to favorites"]').click();
			[...document.querySelectorAll("button")].find((button) => button.textContent === "Load more sessions").click();
		})()`)
		page.WaitText(sessionLinks, "paged 39")
		page.ClickText("button", "Load more sessions")
		page.WaitText(sessionLinks, "paged 44")
		equal(t, "titles", page.Texts(sessionLinks+" div[title]"), titles)
		equal(t, "badges", page.Texts(sessionLinks+" "+badge), slices.DeleteFunc(slices.Clone(badges), func(b string) bool { return b == "" }))
		page.Screenshot("worktrees-rows")

		page.ClickText("button", "Conversations")
		page.WaitText(conversations+" "+badge, ".gone")
		page.Screenshot("worktrees-conversations")

		// Past the first page, so the browser has to ask where the session ran.
		page.Goto(a.URL + "/session/" + ids[43])
		page.WaitText("header", "rows · .wt-1")
		equal(t, "errors", kitErrors(page), nil)
	})
}

func TestBroadcastNamesTheRow(t *testing.T) {
	a := shared(t)
	root := gittest.Init(t, a.Home.Path("live"))
	a.write(t, session{dir: root, title: "first"})
	rowID := a.row(t, root, 1).Get("projectId").Str

	// Made after git was last asked, and within the cache's lifetime.
	chat := a.ChatIn(t, a.NewSession(t, gittest.Add(t, root, root+".new", "new")))
	chat.Send("hello")
	event := chat.Wait("its broadcast", func(frame gjson.Result) bool {
		return frame.Get("kind").Str == "session_upserted" && frame.Get("sessionId").Str == chat.Session
	})
	equal(t, "project and badge", texts(event.Get("[project.projectId,session.checkout.badge]")), []string{rowID, ".new"})
}

func TestTranscriptDirectory(t *testing.T) {
	a := shared(t)
	dotted := a.Home.Path("carried.in")
	long := a.Home.Path(strings.Repeat("long-café/", 22), "app")
	must(t, os.MkdirAll(long, 0o700))
	a.write(t, session{dir: dotted, title: "resumed", carriedFrom: "/Users/someone/carried"})
	a.write(t, session{dir: long, title: "resumed", carriedFrom: "/Users/someone/carried-long"})
	a.row(t, dotted, 1)
	a.row(t, long, 1)
	equal(t, "rows of the other machine", a.rowsLike(t, "/Users/someone/carried"), nil)

	a.ChatIn(t, a.NewSession(t, long)).Turn("hello")
	folder := a.Home.Path(".claude", "projects", transcript.FolderName(long))
	harness.Eventually(t, "claude to use the same long folder name", func() bool {
		entries, _ := os.ReadDir(folder)
		return len(slices.DeleteFunc(entries, os.DirEntry.IsDir)) == 2
	})
}

func TestSwitchedOffAndOnAgain(t *testing.T) {
	a := newApp(t)
	a.Home.Write(t, ".config/cloudcli/options", "CLOUDCLI_WORKTREES=0\nCLOUDCLI_SESSION_CWD=0\nCLOUDCLI_LINKS=0\n")
	root := gittest.Init(t, a.Home.Path("acme"))
	id := a.write(t, session{dir: root, title: "main", answer: "See src/main.go."})
	a.write(t, session{dir: gittest.Add(t, root, root+".wt-1", "one"), title: "worktree"})
	a.write(t, session{dir: root, title: "resumed", carriedFrom: "/Users/someone/acme"})
	a.write(t, session{dir: root, title: "put away", carriedFrom: "/Users/someone/archived"})
	a.Home.Write(t, ".codex/sessions/2026/01/02/rollout-c1.jsonl",
		fmt.Sprintf(`{"type":"session_meta","payload":{"id":"c1","cwd":%q}}`+"\n", root+".wt-1"))
	a = a.launch(t)
	a.row(t, root+".wt-1", 2)
	a.row(t, "/Users/someone/acme", 1)
	status, _ := a.Do(t, "DELETE", "/api/projects/"+a.row(t, "/Users/someone/archived", 1).Get("projectId").Str, nil)
	equal(t, "archiving a project", status, http.StatusOK)

	status, _ = a.Do(t, "GET", fileURL(a.row(t, root, 1), a.Home.Write(t, "outside.txt", "text")), nil)
	equal(t, "a read outside the project", status, http.StatusForbidden)
	page := a.Open(t, harness.Desktop, "/session/"+id)
	page.WaitText(".chat-message", "src/main.go")
	equal(t, "links", page.Texts(chatLinks), nil)
	page.Goto("about:blank")

	// The misfiled session moves although its transcript has not changed, and the archived one stays away.
	a.Stop()
	a.Home.Write(t, ".config/cloudcli/options", "")
	a = a.launch(t)
	a.row(t, "/Users/someone/acme", 0)
	checkout := a.row(t, root, 4).Get(`sessions.#(provider=="codex").checkout`)
	equal(t, "the badge of another provider's session", checkout.Get("badge").Str, ".wt-1")

	// An editor that was open before a restart asks by its checkout's id before anything lists the projects.
	a.Stop()
	a = a.launch(t)
	status, _ = a.Do(t, "PUT", fileURL(checkout, "saved.txt"), map[string]string{"filePath": "saved.txt", "content": "kept"})
	equal(t, "a save after a restart", status, http.StatusOK)
	equal(t, "what it wrote", a.Home.Read(t, root+".wt-1/saved.txt"), "kept")
}

func TestARowKeepsTheNameAndStarThatAWorktreeGotFirst(t *testing.T) {
	a := newApp(t)
	root := gittest.Init(t, a.Home.Path("named"))
	tree := gittest.Add(t, root, root+".wt-1", "one")
	a.write(t, session{dir: tree, title: "first"})
	a = a.launch(t)
	address := "/api/projects/" + a.row(t, tree, 1).Get("projectId").Str
	a.Do(t, "PUT", address+"/rename", map[string]string{"displayName": "My shop"})
	a.Post(t, address+"/toggle-star", nil)
	a.write(t, session{dir: root, title: "second"})
	a.row(t, tree, 2)

	shows := func(name string, starred bool) {
		t.Helper()
		row := a.row(t, root, 2)
		address = "/api/projects/" + row.Get("projectId").Str
		equal(t, "the row", []any{row.Get("displayName").Str, row.Get("isStarred").Bool()}, []any{name, starred})
	}
	a.Stop()
	a = a.launch(t)
	shows("My shop", true)
	a.Post(t, address+"/toggle-star", nil)
	a.Do(t, "PUT", address+"/rename", map[string]string{"displayName": ""})
	shows("named", false)
}
