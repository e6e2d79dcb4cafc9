package harness

import (
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Answering runs act, which must make the page ask one question of the browser's own, and returns that question.
func (p *Page) Answering(accept bool, act func()) string {
	p.t.Helper()
	asked := make(chan string, 1)
	dialogs := chromedp.Events(p.Context, page.JavascriptDialogOpening)
	go func() {
		for dialog := range dialogs {
			_, _ = chromedp.Call(p.Context, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept})
			asked <- string(dialog.Type) + ": " + dialog.Message
			return
		}
	}()
	act()
	Eventually(p.t, "a question", func() bool { return len(asked) > 0 })
	return <-asked
}
