package projects

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
)

const (
	sessionLinks  = `a[href^="/session/"]`
	conversations = "[data-testid=recent-conversation-row]"
	removeRow     = `[title^="Remove project"]`
	badge         = ".kit-checkout-badge"
	picker        = ".kit-checkout-picker [role=combobox]"
	options       = ".kit-checkout-picker [role=option]"
)

// openProjects opens a session with the sidebar on its Projects tab, where the session's row is unfolded.
func openProjects(t *testing.T, a app, view harness.View, path string) *harness.Page {
	page := a.Open(t, view, path)
	page.WaitFor(".chat-message")
	if view.Touch {
		page.Click(`button[aria-label="Open menu"]`)
	}
	page.ClickText("button", "Projects")
	return page
}

func TestPickedCheckout(t *testing.T) {
	a := shared(t)
	id := workInPickedCheckout(t, a)

	t.Run("by touch", func(t *testing.T) {
		page := openProjects(t, a, harness.PhoneDark, "/session/"+id)
		page.WaitText(badge, ".signing é")
		page.Screenshot("worktrees-phone-rows")
		page.ClickText("button", "New Session")
		page.Click(picker)
		page.WaitFor(options)
		page.Screenshot("worktrees-phone-picker")
		page.ClickText(options, ".wt-2")
		page.WaitText(picker, "detached")
	})
}

func TestPickedCheckoutInTheReleaseBefore(t *testing.T) {
	a := newApp(t)
	a.Home.AddCloudCLIVersion(t, "1.37.2")
	workInPickedCheckout(t, a.launch(t))
}

// workInPickedCheckout returns the id of a session in the main checkout.
func workInPickedCheckout(t *testing.T, a app) string {
	root := gittest.Init(t, a.Home.Path("acme-server"))
	picked := gittest.Add(t, root, root+".signing é", "feat/faster-signing")
	gittest.Add(t, root, root+".wt-2", "")
	a.Home.Write(t, root+"/notes.md", "notes of the main checkout")
	a.Home.Write(t, picked+"/notes.md", "notes of the worktree")
	id := a.write(t, session{dir: root, title: "tidy the teardown"})
	a.row(t, root, 1)
	for _, turn := range []string{"first-turn", "second-turn"} {
		a.api.Script(turn, mockapi.Answer(mockapi.Bash("pwd")), mockapi.Say("Finished "+turn[:3]+": see notes.md"))
	}
	ranIn := func(turn string) string {
		results := a.api.WaitStep(t, turn, 1).Body.Get(`messages.#.content.#(type=="tool_result").content`).Array()
		return results[len(results)-1].String()
	}

	page := openProjects(t, a, harness.Desktop, "/session/"+id)
	page.ClickText("button", "New Session")
	page.WaitText(picker, "main")
	page.Type(harness.Composer, "typed before picking")
	page.Eval(fmt.Sprintf(`document.querySelector(%q).focus()`, picker))
	page.Press(kb.ArrowDown + kb.End)
	page.WaitText(options+"[data-active=true]", "detached")
	equal(t, "names", page.Texts(options+" .kit-checkout-name"), []string{"main", ".signing é", ".wt-2"})
	equal(t, "branches", page.Texts(options+" .kit-checkout-branch"), []string{"main", "feat/faster-signing", "detached"})
	columns := fmt.Sprintf(`new Set([...document.querySelectorAll(%q)].map((e) => e.getBoundingClientRect().x)).size`, options+" .kit-checkout-branch")
	equal(t, "left edges of the branches", page.Eval(columns).Int(), 1)
	page.Screenshot("worktrees-picker")
	page.Press(kb.Escape)
	page.WaitText(picker+"[aria-expanded=false]", "main")
	page.Press(kb.Enter + "s" + kb.Enter)
	page.WaitText(picker, "feat/faster-signing")
	equal(t, "the draft", page.Eval(fmt.Sprintf(`document.querySelector(%q).value`, harness.Composer)).Str, "typed before picking")

	// Counts the sidebar's rows at every change, so that even one frame of an extra row shows.
	page.Eval(`(() => {
		const count = () => document.querySelectorAll('` + removeRow + `').length;
		window.rowCounts = new Set([count()]);
		new MutationObserver(() => rowCounts.add(count())).observe(document.body, { childList: true, subtree: true });
	})()`)
	page.Send(" first-turn")
	page.WaitText(sessionLinks+" "+badge, ".signing é")
	equal(t, "the first turn's folder", ranIn("first-turn"), picked)
	page.ClickText(chatLinks, "notes.md")
	page.WaitText(editor, "notes of the worktree")
	if counts := page.Eval(`[...rowCounts]`).Array(); len(counts) != 1 || counts[0].Int() == 0 {
		t.Errorf("the number of rows went through %v", counts)
	}

	page.Type(editor, "edited ")
	page.Click(saveButton)
	harness.Eventually(t, "the worktree's file to be saved", func() bool { return a.Home.Read(t, picked+"/notes.md") != "notes of the worktree" })
	equal(t, "the main checkout's file", a.Home.Read(t, root+"/notes.md"), "notes of the main checkout")

	page.Press("k", chromedp.ModifierCtrl)
	page.WaitText("[cmdk-item]", picked+"/notes.md")

	harness.Eventually(t, "the turn to end", func() bool {
		return len(a.Get(t, "/api/providers/sessions/running").Get("data.sessions").Array()) == 0
	})
	page.Reload()
	page.WaitText(chatLinks, "notes.md")
	page.Send("second-turn")
	equal(t, "the second turn's folder", ranIn("second-turn"), picked)
	equal(t, "rows", a.rowsLike(t, root), []string{root})
	equal(t, "errors", kitErrors(page), nil)
	return id
}

func TestWorktreeOpenedFromSourceControl(t *testing.T) {
	a := shared(t)
	root := gittest.Init(t, a.Home.Path("opened"))
	a.Home.Write(t, gittest.Add(t, root, root+".side", "side")+"/only-here.txt", "new")
	id := a.write(t, session{dir: root, title: "before"})
	a.row(t, root, 1)
	page := openProjects(t, a, harness.Desktop, "/session/"+id)
	page.ClickText("[role=tab]", "Source Control")
	page.ClickText("button", "Worktrees")
	page.ClickText("button", "Open")
	page.WaitText("header", "opened · .side")
	page.ClickText("[role=tab]", "Files")
	page.WaitText("span", "only-here.txt")

	page.Eval(`(() => {
		const { send } = WebSocket.prototype;
		WebSocket.prototype.send = function (frame) {
			if (this.url.includes("/shell")) this.addEventListener("message", ({ data }) => (window.shell += data));
			return send.call(this, frame);
		};
	})()`)
	page.ClickText("[role=tab]", "Shell")
	page.Wait(fmt.Sprintf(`window.shell?.includes(%q)`, "in: "+root+".side"))

	page.ClickText("[role=tab]", "Chat")
	page.WaitText(picker, ".side")
	page.Send("hello")
	page.WaitText(sessionLinks+" "+badge, ".side")
	equal(t, "rows", a.rowsLike(t, root), []string{root})
	equal(t, "errors", kitErrors(page), nil)
}

func TestRemovingARowTouchesWhatItListed(t *testing.T) {
	for _, action := range []string{"Archive project", "Delete all data permanently"} {
		t.Run(action, func(t *testing.T) {
			a := newApp(t)
			root := gittest.Init(t, a.Home.Path("acme"))
			listed, late := gittest.Add(t, root, root+".listed", "listed"), gittest.Add(t, root, root+".late", "late")
			id := a.write(t, session{dir: root, title: "main"})
			a.write(t, session{dir: listed, title: "listed"})
			archived := a.write(t, session{dir: listed, title: "archived"})
			a = a.launch(t)
			a.row(t, root, 3)
			status, _ := a.Do(t, "DELETE", "/api/providers/sessions/"+archived, nil)
			equal(t, "archiving a session", status, http.StatusOK)

			page := openProjects(t, a, harness.DesktopDark, "/session/"+id)
			page.WaitFor(sessionLinks)
			page.Eval(fmt.Sprintf(`document.querySelector(%q).click()`, removeRow))
			page.WaitText(".kit-removal span:last-child", "2")
			told := slices.Sorted(slices.Values(page.Texts(".kit-removal li")))
			equal(t, "the dialog's list", told, []string{root + "\n1", listed + "\n2"})
			page.Screenshot("worktrees-removal")

			untold := a.write(t, session{dir: late, title: "came after the dialog"})
			a.row(t, root, 3)
			page.ClickText("button", action)
			a.row(t, late, 1)
			equal(t, "rows", a.rowsLike(t, root), []string{late})
			kept := action == "Archive project"
			for path, want := range map[string]bool{
				a.transcriptPath(root, id): kept, a.transcriptPath(listed, archived): kept,
				a.transcriptPath(late, untold): true, listed + "/.git": true,
			} {
				_, err := os.Stat(path)
				equal(t, path+" exists", err == nil, want)
			}
		})
	}
}
