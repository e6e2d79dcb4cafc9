package appearance

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/bundle/theme"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
)

func style(page *harness.Page, selector, property string) string {
	return page.Eval(fmt.Sprintf("getComputedStyle(document.querySelector(%q)).getPropertyValue(%q)", selector, property)).Str
}

func TestThemeStylesAConversation(t *testing.T) {
	a := shared(t)
	if !strings.Contains(a.Output(), "anchors: 5/5 ok") {
		t.Errorf("the launcher said:\n%s", a.Output())
	}
	page := a.Open(t, harness.Desktop, converse(t, a))
	page.WaitFor(".chat-message table")
	if share := page.Eval(`document.querySelector(".chat-message.assistant").offsetWidth / document.querySelector(".chat-messages-pane").offsetWidth`).Num; share < 0.85 {
		t.Errorf("the chat takes %.2f of its pane", share)
	}
	if font := style(page, ".chat-message .font-serif", "font-family"); !strings.HasPrefix(font, "Inter") {
		t.Errorf("the chat's font is %s", font)
	}
	if code, text := style(page, ".prose :not(pre) > code", "color"), style(page, "body", "color"); code == text {
		t.Errorf("inline code has the text's own colour, %s", code)
	}
	if host := page.Eval(`document.querySelector('link[href*="fonts.g"]')?.href ?? ""`).Str; host != "" {
		t.Errorf("the page links %s", host)
	}

	page.SetView(harness.PhoneDark)
	page.Wait(`getComputedStyle(document.body).backgroundColor === "rgb(21, 23, 30)"`)
	page.Wait(`[...document.querySelectorAll(".chat-message")].every((row) => row.getBoundingClientRect().right <= innerWidth)`)
	page.Wait(`(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)(document.querySelector(".prose pre"))`)

	page.Eval(`[...document.querySelectorAll(".chat-message button")].find((link) => link.innerText === "payment.go").click()`)
	page.WaitFor(".cm-editor")
	if editor, block := style(page, ".cm-editor", "background-color"), style(page, ".prose div:has(> pre)", "background-color"); editor != block {
		t.Errorf("the editor is %s, and a block of code %s", editor, block)
	}
}

// blueRules lists, for each declaration of each rule with "blue-" in its selector, the colours as the browser resolves them.
const blueRules = `(() => {
  const probe = document.body.appendChild(document.createElement("i"));
  const resolve = (color) => { probe.style.color = color; return getComputedStyle(probe).color; };
  const flatten = (rules) => [...rules].flatMap((rule) => rule.selectorText ? [rule] : flatten(rule.cssRules ?? []));
  return [...document.styleSheets].filter((sheet) => sheet.href?.startsWith(origin)).flatMap((sheet) => flatten(sheet.cssRules))
    .filter((rule) => rule.selectorText.includes("blue-"))
    .flatMap((rule) => (rule.style.cssText.match(/rgba?\((?:[^()]|\([^()]*\))*\)|#[0-9a-f]{6,8}/g) ?? [])
      .map((color) => ({ rule: rule.selectorText, rgba: resolve(color).match(/[\d.]+/g).map(Number) })));
})()`

func luminance(rgb [4]float64) (y float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if c := rgb[i] / 255; c <= 0.04045 {
			y += weight * c / 12.92
		} else {
			y += weight * math.Pow((c+0.055)/1.055, 2.4)
		}
	}
	return y
}

type ruleColor struct {
	rule string
	rgba [4]float64
}

func readBlueRules(page *harness.Page) (colors []ruleColor) {
	for _, found := range page.Eval(blueRules).Array() {
		c := ruleColor{found.Get("rule").Str, [4]float64{3: 1}}
		for i, channel := range found.Get("rgba").Array() {
			c.rgba[i] = channel.Num
		}
		colors = append(colors, c)
	}
	return colors
}

func TestEditingAndDeletingTheStylesheet(t *testing.T) {
	a := shared(t)
	link := regexp.MustCompile(`/ide-theme\.css\?v=\w+`)
	apply := func() (page string) {
		a.Home.Run(t, "cloudcli-patch", "apply")
		_, page = a.Do(t, "GET", "/", nil)
		return page
	}
	t.Cleanup(func() {
		a.Home.Write(t, themeFile, string(theme.Default()))
		a.Home.MustRun(t, "cloudcli-patch", "apply")
	})
	before := link.FindString(apply())

	a.Home.Write(t, themeFile, ":root { --primary: purplish }")
	if r := a.Home.Run(t, "cloudcli-patch", "apply"); !strings.Contains(r.Stdout+r.Stderr, `--primary is "purplish"`) {
		t.Errorf("a bad accent gave:\n%s%s", r.Stdout, r.Stderr)
	}

	if err := os.Remove(a.Home.Path(themeFile)); err != nil {
		t.Fatal(err)
	}
	if html := apply(); link.MatchString(html) || !strings.Contains(html, "fonts.googleapis.com") {
		t.Errorf("without a stylesheet the page is:\n%s", html)
	}
	page := a.Open(t, harness.Desktop, "/")
	page.WaitFor("#root *") // the features start after the page has loaded, and before the app does
	stock := readBlueRules(page)
	if len(stock) < 100 {
		t.Fatalf("found only %d blue colours", len(stock))
	}

	red := regexp.MustCompile(`--primary: [^;]*`).ReplaceAllString(string(theme.Default()), "--primary: 5 80% 45%")
	a.Home.Write(t, themeFile, "\ufeff"+strings.ReplaceAll(red, "\n", "\r\n"))
	if after := link.FindString(apply()); before == "" || after == "" || after == before {
		t.Errorf("the link went from %q to %q", before, after)
	}
	page.Eval(`window.notReloaded = dispatchEvent(new Event("focus"))`)
	page.Wait(`notReloaded && document.querySelector('link[href*="ide-theme"]')?.sheet && !document.querySelector('link[href^="/assets/index-"]')`)
	for _, view := range []harness.View{harness.Desktop, harness.DesktopDark} {
		page.SetView(view)
		page.Wait(fmt.Sprintf(`document.querySelector("#root *") && document.documentElement.classList.contains("dark") === %v`, view.Dark))
		themed := readBlueRules(page)
		if len(themed) != len(stock) {
			t.Fatalf("%d colours became %d", len(stock), len(themed))
		}
		for i, got := range themed {
			was := stock[i].rgba
			drift := (luminance(got.rgba) + 0.05) / (luminance(was) + 0.05)
			if got.rgba[0] <= got.rgba[2] || math.Abs(drift-1) > 0.01 || math.Abs(got.rgba[3]-was[3]) > 0.01 {
				t.Errorf("dark %v: %s went from %v to %v", view.Dark, got.rule, was, got.rgba)
			}
		}
	}
}
