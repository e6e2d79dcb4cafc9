package harness

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"
)

// Composer is the selector of CloudCLI's message box.
const Composer = "[data-slot=prompt-input-textarea]"

func run[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.Context, Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Do runs chromedp's actions, which must succeed.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	_, err := run(p, chromedp.Steps(steps...))
	must(p.t, err)
}

// Goto loads a URL.
func (p *Page) Goto(url string) { p.t.Helper(); p.Do(chromedp.Navigate(url)) }

// Reload loads the page again.
func (p *Page) Reload() { p.t.Helper(); p.Do(chromedp.Reload()) }

// Eval is the value of one JavaScript expression, which may use await.
func (p *Page) Eval(expression string) gjson.Result {
	p.t.Helper()
	value, err := p.eval(expression)
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (p *Page) eval(expression string) (gjson.Result, error) {
	script := "(async () => JSON.stringify(await (" + expression + "\n)) ?? 'null')()"
	text, err := run(p, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	return gjson.Parse(text), err
}

// Wait returns once a JavaScript expression is truthy. One that throws is tried again.
func (p *Page) Wait(condition string) {
	p.t.Helper()
	var err error
	met := poll(Patience, func() bool {
		var value gjson.Result
		value, err = p.eval("Boolean(await (" + condition + "\n))")
		return value.Bool()
	})
	if !met {
		text, _ := p.eval("document.body.innerText")
		p.t.Fatalf("waited %v for %s (last error: %v); the page says:\n%.3000s", Patience, condition, err, text.Str)
	}
}

// visible is an expression for the last element on show that matches selector
// and contains text. Of nested matches, that is the innermost.
func visible(selector, text string) string {
	args, _ := json.Marshal([]string{selector, text})
	return fmt.Sprintf(`(([selector, text]) => [...document.querySelectorAll(selector)].findLast(
		(e) => e.checkVisibility({ visibilityProperty: true }) && (e.innerText ?? "").includes(text)))(%s)`, args)
}

// WaitFor returns once an element that matches a CSS selector is on show.
func (p *Page) WaitFor(selector string) { p.t.Helper(); p.WaitText(selector, "") }

// WaitText returns once an element that matches selector shows text.
func (p *Page) WaitText(selector, text string) { p.t.Helper(); p.Wait(visible(selector, text)) }

// Texts is the text of each element that matches selector now.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	var texts []string
	for _, text := range p.Eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.innerText)`, selector)).Array() {
		texts = append(texts, text.Str)
	}
	return texts
}

// Click waits for an element and clicks it with the mouse. Of several, it takes the last on show.
func (p *Page) Click(selector string) { p.t.Helper(); p.ClickText(selector, "") }

// ClickText is Click for the element that shows text.
func (p *Page) ClickText(selector, text string) {
	p.t.Helper()
	Eventually(p.t, "a click to land on "+selector, func() bool {
		p.Wait(aim + `(` + visible(selector, text) + `)`)
		at := p.Eval("e2eClick.at").Array()
		p.Do(chromedp.MouseClickXY(at[0].Num, at[1].Num))
		missed, _ := p.eval("e2eClick.disarm()") // it fails if the click has left the page
		return !missed.Bool()
	})
}

// aim is true once an element has stopped moving and has nothing over it. The page can still shift before the
// mouse gets there, so a press that misses is swallowed. It can also replace the element before the release.
const aim = `(async (e) => {
	if (!e || e.disabled) return false;
	e.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
	const centre = () => { const r = e.getClientRects()[0]; return [r.x + r.width / 2, r.y + r.height / 2]; };
	const before = centre();
	await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
	const at = centre();
	if (String(before) !== String(at) || !e.contains(document.elementFromPoint(...at))) return false;

	let missed = false, clicked = false;
	const armed = new AbortController();
	for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
		addEventListener(type, (event) => {
			if (type === "pointerdown") missed = !e.contains(event.target);
			if (type === "click" && !missed) clicked ||= e.contains(event.target);
			if (missed) { event.preventDefault(); event.stopImmediatePropagation(); }
		}, { capture: true, signal: armed.signal });
	}
	window.e2eClick = { at, disarm: () => (armed.abort(), !clicked) };
	return true;
})`

// Type waits for a field, focuses it and enters text at its cursor.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Wait(`((e) => (e.focus(), document.activeElement === e))(` + visible(selector, "") + `)`)
	_, err := chromedp.Call(p.Context, input.InsertText, input.InsertTextParams{Text: text})
	must(p.t, err)
}

// Press presses keys, such as kb.Enter, with modifiers such as chromedp.ModifierCtrl.
func (p *Page) Press(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.Do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// Send types a message into CloudCLI's composer and presses Ctrl+Enter, which
// sends whatever the send key is set to.
func (p *Page) Send(message string) {
	p.t.Helper()
	p.Type(Composer, message)
	p.Press(kb.Enter, chromedp.ModifierCtrl)
}

// DoubleClick clicks an element, runs between, and then clicks the same place as the second half of a double click.
func (p *Page) DoubleClick(selector string, between func()) {
	p.t.Helper()
	p.Click(selector)
	at := p.Eval("e2eClick.at").Array()
	between()
	p.Do(chromedp.MouseClickXY(at[0].Num, at[1].Num, chromedp.ClickCount(2)))
}
