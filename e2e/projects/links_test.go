package projects

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
)

const (
	chatLinks  = ".chat-message a"
	editor     = ".cm-content"
	saveButton = `button[title="Save"]`
	readError  = ".kit-read-error"
)

func fileURL(row gjson.Result, path string) string {
	return "/api/file-tree/projects/" + row.Get("projectId").Str + "/file?filePath=" + url.QueryEscape(path)
}

func TestClickablePaths(t *testing.T) {
	a := shared(t)
	root := gittest.Init(t, a.Home.Path("links"))
	var lines strings.Builder
	for n := 1; n <= 900; n++ {
		fmt.Fprintf(&lines, "line %d;\n", n)
	}
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30))))
	a.Home.Write(t, root+"/src/deep/long.go", lines.String())
	a.Home.Write(t, root+"/README.md", "the project's own")
	a.Home.Write(t, "my reports/café.md", "a report at home")
	a.Home.Write(t, "elsewhere/plot.png", picture.String())
	outside := a.Home.Write(t, "elsewhere/day=1/a%20&b/README.md", "the one outside")
	absent := a.Home.Path("nowhere/README.md")

	id := a.write(t, session{dir: root, title: "paths", answer: "I changed src/deep/long.go:700 and `long.go:20`, wrote " + outside +
		", `~/my reports/café.md` and ~/elsewhere/plot.png, and will add fresh.txt and " + absent + ".\n\n" +
		"Node.js runs 24/7 and/or calls `Math.min`; see [the docs](https://example.com/a.md) and $$x/y.md$$.\n\n```\nsrc/fenced.go\n```\n"})
	a.row(t, root, 1)
	page := a.Open(t, harness.Desktop, "/session/"+id)
	page.WaitFor(".katex")
	equal(t, "links", page.Texts(chatLinks), []string{
		"src/deep/long.go:700", "long.go:20", outside, "~/my reports/café.md", "~/elsewhere/plot.png", "fresh.txt", absent, "the docs",
	})

	waitAtLine := func(line int) {
		page.Wait(fmt.Sprintf(`((line) => line.textContent === "line %d;" && line.getBoundingClientRect().top > 0 &&
			line.getBoundingClientRect().bottom < innerHeight)(document.querySelector(".cm-activeLine"))`, line))
	}
	page.ClickText(chatLinks, "long.go:700")
	waitAtLine(700)
	page.Screenshot("links-line")
	page.ClickText(chatLinks, "long.go:20")
	waitAtLine(20)

	page.ClickText(chatLinks, outside)
	page.WaitText(editor, "the one outside")
	page.WaitText(".kit-read-only", "Read-only")
	page.Click(editor)
	page.Press("x")
	equal(t, "a read-only buffer after typing", page.Texts(editor), []string{"the one outside"})
	equal(t, "its save buttons", page.Texts(saveButton), nil)
	page.Screenshot("links-read-only")

	page.ClickText(chatLinks, "café.md")
	page.WaitText(editor, "a report at home")
	page.ClickText(chatLinks, "plot.png")
	page.Wait(`document.querySelector('img[alt="plot.png"]').naturalWidth === 40`)
	page.ClickText(chatLinks, absent)
	page.WaitText(readError, absent)

	page.ClickText(chatLinks, "fresh.txt")
	page.WaitText(readError, "fresh.txt")
	equal(t, "editors after a failed read", page.Texts(editor), nil)
	page.Screenshot("links-error")
	a.Home.Write(t, root+"/fresh.txt", "made a moment ago")
	page.Press("s", chromedp.ModifierCtrl)
	page.ClickText(chatLinks, "fresh.txt")
	page.WaitText(editor, "made a moment ago")
	page.WaitFor(saveButton)
	equal(t, "the file after Ctrl+S on its error", a.Home.Read(t, root+"/fresh.txt"), "made a moment ago")
	equal(t, "errors", kitErrors(page), nil)

	t.Run("no picker for one checkout", func(t *testing.T) {
		page.ClickText("button", "Projects")
		page.ClickText("button", "New Session")
		page.WaitText("p", "Ready to use Claude")
		equal(t, "pickers", page.Texts(picker), nil)
	})

	t.Run("on a phone", func(t *testing.T) {
		page := a.Open(t, harness.PhoneDark, "/session/"+id)
		page.WaitFor(chatLinks)
		page.Screenshot("links-phone")
		page.ClickText(chatLinks, "café.md")
		page.WaitText(editor, "a report at home")
		page.Screenshot("links-phone-read-only")
	})
}

func TestALinkToTheOpenFileReadsItAgain(t *testing.T) {
	a := shared(t)
	root := a.Home.Path("again")
	draw := func(width int) {
		var picture bytes.Buffer
		must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, 30))))
		a.Home.Write(t, root+"/plot.png", picture.String())
	}
	notes := a.Home.Write(t, root+"/notes.txt", "first\nend")
	id := a.write(t, session{dir: root, title: "again", answer: "See notes.txt:1, ./notes.txt:2 and plot.png."})
	a.row(t, root, 1)
	page := a.Open(t, harness.Desktop, "/session/"+id)
	page.ClickText(chatLinks, "notes.txt:1")
	page.WaitText(editor, "first")

	a.Home.Write(t, notes, "second\nend")
	page.ClickText(chatLinks, "notes.txt:1")
	page.WaitText(".cm-activeLine", "second")

	page.Type(editor, "unsaved ")
	page.ClickText(chatLinks, "notes.txt:2")
	page.WaitText(".cm-activeLine", "end")
	page.Click(saveButton)
	page.WaitFor(`button[title^="Saved"]`)
	equal(t, "the edit made before the click", a.Home.Read(t, notes), "unsaved second\nend")

	a.Home.Write(t, notes, "third\nend")
	page.ClickText(chatLinks, "notes.txt:1")
	page.WaitText(".cm-activeLine", "third")

	for _, width := range []int{40, 50} {
		draw(width)
		page.ClickText(chatLinks, "plot.png")
		page.Wait(fmt.Sprintf(`document.querySelector('img[alt="plot.png"]').naturalWidth === %d`, width))
	}
	equal(t, "errors", kitErrors(page), nil)
}

func TestOutsideReads(t *testing.T) {
	a := shared(t)
	root := a.Home.Path("reads")
	a.Home.Write(t, root+"/inside.txt", "inside")
	a.write(t, session{dir: root, title: "reads"})
	row := a.row(t, root, 1)
	text := a.Home.Write(t, "outside/notes.txt", "outside")
	const overLimit = 16<<20 + 1
	for _, name := range []string{"outside/big.log", "outside/big.pdf", "reads/big.log"} {
		must(t, os.Truncate(a.Home.Write(t, name, ""), overLimit))
	}
	must(t, os.Symlink("/dev/null", root+"/device.txt"))
	must(t, syscall.Mkfifo(a.Home.Path("outside/pipe"), 0o600))

	statuses := map[string]int{
		text:                   http.StatusOK,
		"~/outside/notes.txt":  http.StatusOK,
		"inside.txt":           http.StatusOK,
		"../outside/notes.txt": http.StatusForbidden,
		"device.txt":           http.StatusForbidden,
		"~/outside/pipe":       http.StatusForbidden,
		"~/outside":            http.StatusBadRequest,
		"~/outside/absent":     http.StatusNotFound,
		"~/outside/big.log":    http.StatusRequestEntityTooLarge,
	}
	if runtime.GOOS == "linux" {
		statuses["/proc/version"], statuses["/sys/devices/system/cpu/online"] = http.StatusForbidden, http.StatusForbidden
	}
	streamURL := func(path string) string {
		return strings.Replace(fileURL(row, path), "/file?filePath=", "/files/content?path=", 1)
	}
	for path, want := range statuses {
		for _, address := range []string{fileURL(row, path), streamURL(path)} {
			status, _ := a.Do(t, "GET", address, nil)
			equal(t, address, status, want)
		}
	}
	for _, path := range []string{"~/outside/big.pdf", "big.log"} {
		_, body := a.Do(t, "GET", streamURL(path), nil)
		equal(t, "bytes of "+path, len(body), overLimit)
	}

	for _, path := range []string{text, "~/outside/notes.txt"} {
		if status, _ := a.Do(t, "PUT", fileURL(row, path), map[string]string{"filePath": path, "content": "changed"}); status < 400 {
			t.Errorf("writing %s: status %d", path, status)
		}
	}
	equal(t, "the outside file", a.Home.Read(t, text), "outside")

	signedOut := *a.Server
	signedOut.Token = ""
	for _, address := range []string{fileURL(row, text), strings.Replace(fileURL(row, text), "/file?filePath=", "/locate?path=", 1)} {
		status, _ := signedOut.Do(t, "GET", address, nil)
		equal(t, address+" without a login", status, http.StatusUnauthorized)
	}
}
