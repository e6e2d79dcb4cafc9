package projects

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
)

func TestThePageFollowsClaudeIntoAWorktreeAndOut(t *testing.T) {
	a := shared(t)
	root := gittest.Init(t, a.Home.Path("entered"))
	a.Home.Write(t, root+"/notes.md", "notes of the main checkout")
	id := a.write(t, session{dir: root, title: "before"})
	a.row(t, root, 1)
	working := mockapi.NewGate()
	a.api.Script("step-in", mockapi.Answer(mockapi.Tool("EnterWorktree", map[string]any{"name": "fix"})),
		mockapi.Answer(mockapi.Text("See notes.md "), mockapi.Hold(working), mockapi.Text("in there.")))
	a.api.Script("step-out", mockapi.Answer(mockapi.Tool("ExitWorktree", map[string]any{"action": "keep"})), mockapi.Say("Out again."))

	page := openProjects(t, a, harness.Desktop, "/session/"+id)
	page.ClickText("button", "New Session")
	page.WaitText("p", "Ready to use Claude")
	page.Send("step-in")
	working.Wait(t)
	a.Home.Write(t, root+"/.claude/worktrees/fix/notes.md", "notes of the worktree")
	page.WaitText("header", "entered · fix")
	working.Release()
	page.WaitText(".chat-message", "in there.")
	page.ClickText(chatLinks, "notes.md")
	page.WaitText(editor, "notes of the worktree")

	a.Home.WaitGone(t, "--input-format")
	chat := a.ChatIn(t, strings.TrimPrefix(page.Eval("location.pathname").Str, "/session/"))
	chat.Options["toolsSettings"] = map[string]any{"allowedTools": []string{"ExitWorktree"}}
	chat.Turn("step-out")
	page.Wait(`!document.querySelector("header").innerText.includes("· fix")`)
	page.ClickText(chatLinks, "notes.md")
	page.WaitText(editor, "notes of the main checkout")
	equal(t, "errors", kitErrors(page), nil)
}

// The moves keep each file's age, as Claude Code's do, so that no scan for new transcripts meets them.
func TestASessionIsFoundWhereItsTranscriptWent(t *testing.T) {
	a := newApp(t)
	root := gittest.Init(t, a.Home.Path("acme"))
	moved := gittest.Add(t, root, root+".fix", "fix")
	move := func(id string) {
		from, to := a.transcriptPath(root, id), a.transcriptPath(moved, id)
		a.Home.Write(t, from, a.Home.Read(t, from)+fmt.Sprintf(`{"type":"system","sessionId":%q,"cwd":%q}`+"\n", id, moved))
		must(t, os.MkdirAll(filepath.Dir(to), 0o700))
		must(t, os.Rename(from, to))
	}
	unseen, open := a.write(t, session{dir: root, title: "unseen"}), a.write(t, session{dir: root, title: "open"})
	a = a.launch(t)
	a.row(t, root, 2)

	move(open)
	equal(t, "messages straight after a move", a.Get(t, "/api/providers/sessions/"+open+"/messages").Get("data.total").Int(), 2)

	a.Stop()
	move(unseen)
	a = a.launch(t)
	equal(t, "badges after a move with the server down", texts(a.row(t, root, 2).Get("sessions.#.checkout.badge")), []string{".fix", ".fix"})
}
