package projects

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const savedTick = `button[title^="Saved"]`

// holdReads keeps the page's reads of a file waiting until releaseReads().
const holdReads = `{
	const fetchNow = fetch, held = new Promise((release) => (window.releaseReads = release));
	window.fetch = async (url, init) => {
		if (String(url).includes("/file?") && String(url).includes("slow")) { window.isHolding = true; await held; }
		return fetchNow(url, init);
	};
}`

// editing opens a chat whose reply links to the files, which it writes first.
func editing(t *testing.T, folder string, files map[string]string) (a app, page *harness.Page, root string) {
	a = shared(t)
	root = a.Home.Path(folder)
	answer := "See"
	for name, text := range files {
		a.Home.Write(t, root+"/"+name, text)
		answer += " ./" + name + " and"
	}
	id := a.write(t, session{dir: root, title: folder, answer: answer})
	a.row(t, root, 1)
	page = a.NewPage(t, harness.Desktop)
	page.OnLoad(holdReads)
	page.Goto(a.URL + "/session/" + id)
	t.Cleanup(func() { equal(t, "errors", kitErrors(page), nil) })
	return a, page, root
}

func save(page *harness.Page) { page.Press("s", chromedp.ModifierCtrl) }

func TestTheFileOfAnEditRowIsSavedWhole(t *testing.T) {
	a := shared(t)
	var lines strings.Builder
	for n := 1; n <= 400; n++ {
		fmt.Fprintf(&lines, "line %d;\n", n)
	}
	file := a.Home.Write(t, a.Home.Project+"/long.js", lines.String())
	a.api.Script("edit one line",
		mockapi.Answer(mockapi.Tool("Read", map[string]any{"file_path": file})),
		mockapi.Answer(mockapi.Tool("Edit", map[string]any{"file_path": file, "old_string": "line 200;", "new_string": "edited by Claude;"})),
		mockapi.Say("Edited."))
	chat := a.Chat(t)
	chat.Turn("edit one line")
	a.Home.WaitGone(t, "--input-format")
	a.History(t, chat.Session)
	edited := strings.Replace(lines.String(), "line 200;", "edited by Claude;", 1)

	page := a.Open(t, harness.Desktop, "/session/"+chat.Session)
	const editRowsFile = ".chat-message button.flex-1.text-primary"
	page.ClickText(editRowsFile, "long.js")
	page.WaitText(".cm-changedLine", "edited by Claude;")
	page.WaitText(".cm-deletedChunk", "line 200;")
	page.Screenshot("editor-change")
	page.Click(saveButton)
	page.WaitFor(savedTick)
	equal(t, "the file after Save", a.Home.Read(t, file), edited)

	must(t, os.Remove(file))
	page.ClickText(editRowsFile, "long.js")
	page.WaitFor(".kit-read-only")
	page.WaitText(editor, "edited by Claude;")
	save(page)
	page.Press(kb.Escape)
	page.Wait(`!document.querySelector(".cm-content")`)
	if _, err := os.Stat(file); err == nil {
		t.Error("the change of a deleted file was saved as the file")
	}
	equal(t, "errors", kitErrors(page), nil)
}

func TestSaveWhileAnotherFileLoadsWritesNothing(t *testing.T) {
	a, page, root := editing(t, "loading", map[string]string{"quick.txt": "text of A", "slow.txt": "text of B"})
	page.ClickText(chatLinks, "quick.txt")
	page.WaitText(editor, "text of A")
	page.ClickText(chatLinks, "slow.txt")
	page.Wait("window.isHolding")
	save(page)

	page.ClickText(chatLinks, "quick.txt")
	page.WaitText(editor, "text of A")
	page.Eval("releaseReads()")
	page.Type(editor, "new ")
	save(page)
	page.WaitFor(savedTick)
	equal(t, "the files", []string{a.Home.Read(t, root+"/quick.txt"), a.Home.Read(t, root+"/slow.txt")}, []string{"new text of A", "text of B"})
}

func TestUnsavedEditsAreNeverDroppedUnasked(t *testing.T) {
	a, page, root := editing(t, "unsaved", map[string]string{"one.txt": "first", "two.txt": "second"})
	page.ClickText(chatLinks, "one.txt")
	page.Type(editor, "my ")
	for name, leave := range map[string]func(){
		"another path": func() { page.ClickText(chatLinks, "two.txt") },
		"Esc":          func() { page.Press(kb.Escape) },
		"Close":        func() { page.Click(`button[title="Close"]`) },
	} {
		equal(t, name, page.Answering(false, leave), "confirm: Discard your unsaved changes to one.txt?")
		page.WaitText(editor, "my first")
	}
	equal(t, "a reload", page.Answering(false, func() { page.Eval("location.reload()") }), "beforeunload: ")

	// On a narrow screen React mounts another editor.
	page.SetView(harness.View{Width: 390, Height: 844})
	page.WaitText(".fixed "+editor, "my first")
	page.SetView(harness.Desktop)
	page.Answering(true, func() { page.ClickText(chatLinks, "two.txt") })
	page.WaitText(editor, "second")
	equal(t, "the discarded file", a.Home.Read(t, root+"/one.txt"), "first")
}

func TestSaveAsksWhenTheFileHasChangedOnDisk(t *testing.T) {
	a, page, root := editing(t, "beside", map[string]string{"shared.txt": "one\r\ntwo\r\n"})
	file := root + "/shared.txt"
	page.ClickText(chatLinks, "shared.txt")
	page.Type(editor, "my ")
	a.Home.Write(t, file, "the agent's")
	equal(t, "the question", page.Answering(false, func() { save(page) }),
		"confirm: shared.txt has changed on disk since you opened it. Save your version in its place?")
	page.WaitText("div", "Not saved. shared.txt has changed on disk")
	page.Screenshot("editor-conflict")
	equal(t, "the file after No", a.Home.Read(t, file), "the agent's")

	page.Answering(true, func() { save(page) })
	page.WaitFor(savedTick)
	equal(t, "the file after Yes, with its line ends", a.Home.Read(t, file), "my one\r\ntwo\r\n")

	page.Type(editor, "own ")
	save(page)
	harness.Eventually(t, "a second save, unasked", func() bool { return a.Home.Read(t, file) == "my own one\r\ntwo\r\n" })
}

func TestAFileThatIsNotUTF8IsReadOnly(t *testing.T) {
	_, page, _ := editing(t, "encodings", map[string]string{"latin.txt": "caf\xe9 noir", "marked.txt": "\uFEFFa real \uFFFD"})
	page.ClickText(chatLinks, "latin.txt")
	page.WaitText("div", "Not UTF-8")
	equal(t, "save buttons", page.Texts(saveButton), nil)
	page.ClickText(chatLinks, "marked.txt")
	page.WaitText(editor, "a real")
	page.WaitFor(saveButton)
}

func TestAnUploadReplacesNoFile(t *testing.T) {
	a, page, root := editing(t, "uploads", map[string]string{"keep.txt": "mine"})
	page.ClickText("[role=tab]", "Files")
	page.WaitText("span", "keep.txt")
	upload := func(names string) {
		page.Eval(`(() => {
			const input = [...document.querySelectorAll("input[type=file]")].findLast((e) => !e.closest(".chat-composer-shell"));
			const chosen = new DataTransfer();
			for (const name of ` + names + `) chosen.items.add(new File(["uploaded"], name));
			input.files = chosen.files;
			input.dispatchEvent(new Event("change", { bubbles: true }));
		})()`)
	}
	upload(`["new.txt", "keep.txt"]`)
	page.WaitText("div", "Nothing was uploaded. Rename or delete first: keep.txt")
	upload(`["new.txt"]`)
	page.WaitText("span", "new.txt")
	equal(t, "the files", []string{a.Home.Read(t, root+"/keep.txt"), a.Home.Read(t, root+"/new.txt")}, []string{"mine", "uploaded"})
}
