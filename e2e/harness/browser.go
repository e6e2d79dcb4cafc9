package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

// chromium is the package's one browser. Only loopback names resolve in it.
var chromium = Shared(func(t testing.TB) context.Context {
	path := Need(t, "chromium", "chromium-browser", "google-chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
	home := NewHome(t)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.UserDataDir(home.Path("profile")),
		chromedp.NoInheritEnv,
		chromedp.Env(home.Environ()...),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { cmd.Dir = home.Dir }),
		chromedp.WSURLReadTimeout(Patience),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	)...)
	t.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	must(t, chromedp.Do(browser))
	return browser
})

// A View is the screen that a page is shown on.
type View struct {
	Width, Height int64
	Touch, Dark   bool
}

var (
	Desktop     = View{Width: 1440, Height: 900}
	DesktopDark = View{Width: 1440, Height: 900, Dark: true}
	Phone       = View{Width: 390, Height: 844, Touch: true}
	PhoneDark   = View{Width: 390, Height: 844, Touch: true, Dark: true}
)

// A Page is a browser tab with storage and a cache of its own.
type Page struct {
	Context context.Context // for chromedp's own functions

	t       testing.TB
	mu      sync.Mutex
	console []chromedp.ConsoleMessage
}

// NewPage opens a blank tab until t ends. If the test fails, it leaves a screenshot.
func NewPage(t testing.TB, view View) *Page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(chromium(t), chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	must(t, chromedp.Do(ctx))
	p := &Page{Context: ctx, t: t}

	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			p.mu.Lock()
			p.console = append(p.console, message)
			p.mu.Unlock()
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			path, err := p.screenshot(fmt.Sprintf("failed-%d", time.Now().UnixMilli()))
			t.Logf("screenshot: %s (error: %v); console errors: %q", path, err, p.Errors())
		}
	})
	p.SetView(view)
	if os.Getenv("E2E_SCREENSHOTS") == "" {
		p.OnLoad(withoutEffects)
	}
	return p
}

// With no GPU, blurs and spinners cost more processor time than the tests do.
const withoutEffects = `{
	const sheet = new CSSStyleSheet();
	sheet.replaceSync("*, ::before, ::after { backdrop-filter: none !important; transition-duration: 0s !important;" +
		"animation-duration: 0s !important; animation-iteration-count: 1 !important }");
	document.adoptedStyleSheets = [sheet];
}`

// NewPage opens a blank tab that is signed in to the server.
func (s *Server) NewPage(t testing.TB, view View) *Page {
	t.Helper()
	p := NewPage(t, view)
	p.OnLoad(fmt.Sprintf(`if (location.origin === %q) localStorage.setItem("auth-token", %q)`, s.URL, s.Token))
	return p
}

// Open shows one of the server's pages, such as "/" or "/session/<id>", in a new tab.
func (s *Server) Open(t testing.TB, view View, path string) *Page {
	t.Helper()
	p := s.NewPage(t, view)
	p.Goto(s.URL + path)
	return p
}

// SetView resizes the page and sets the colour scheme that it is asked for.
func (p *Page) SetView(view View) {
	p.t.Helper()
	var options []chromedp.EmulateViewportOption
	if view.Touch {
		options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	p.Do(chromedp.EmulateViewport(view.Width, view.Height, options...))
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if view.Dark {
		scheme.Value = "dark"
	}
	_, err := chromedp.Call(p.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
	must(p.t, err)
}

// OnLoad runs a script in each later document, before the document's own.
func (p *Page) OnLoad(script string) {
	p.t.Helper()
	_, err := chromedp.Call(p.Context, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	must(p.t, err)
}

// Console is everything that the page has logged or thrown.
func (p *Page) Console() []chromedp.ConsoleMessage {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.console)
}

// Errors lists uncaught exceptions and logged errors, but not failed loads.
func (p *Page) Errors() []string {
	var errors []string
	for _, message := range p.Console() {
		if message.IsException() || message.Type == chromedp.ConsoleError && message.Source != "network" {
			errors = append(errors, message.Text)
		}
	}
	return errors
}

// Screenshot saves the page as name.png in $E2E_SCREENSHOTS, or else in the
// temporary folder, and returns the path.
func (p *Page) Screenshot(name string) string {
	p.t.Helper()
	path, err := p.screenshot(name)
	must(p.t, err)
	return path
}

func (p *Page) screenshot(name string) (string, error) {
	image, err := run(p, chromedp.CaptureScreenshot())
	if err != nil {
		return "", err
	}
	dir := os.Getenv("E2E_SCREENSHOTS")
	if dir == "" {
		cache, err := pinned.CacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(cache, "screenshots")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(dir, name+".png")
	return path, os.WriteFile(path, image, 0o644)
}
