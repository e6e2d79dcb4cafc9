package hub_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestPairingByCodeAndRotation(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	p := phone{harness.NewPage(t, harness.Phone), t}
	p.Goto(h.url)
	p.Type(".pair input", "wrong")
	p.Click(".pair button")
	p.WaitText(".pair", "wrong or has expired")
	p.look("pair")

	printed := h.MustRun(t, "cloudcli-hub", "pair")
	_, code, _ := strings.Cut(printed, "or type  ")
	if !strings.Contains(printed, "█") || strings.Contains(printed+h.process.Output(), h.secret) {
		t.Errorf("pair should print a QR code and never the secret:\n%s", printed)
	}
	p.Eval(`document.querySelector("input").value = ""`)
	p.Type(".pair input", strings.ToLower(code[:9]))
	p.Click(".pair button")
	p.WaitText(".sessions", "No sessions yet")
	if cookie := p.Eval("document.cookie").Str; cookie != "" {
		t.Errorf("cookies: %s", cookie)
	}
	icon := p.Eval(`fetch(document.querySelector("[rel=manifest]").href).then((r) => r.json())
		.then((m) => m.display === "standalone" && fetch(m.icons[0].src)).then((r) => r.headers.get("content-type"))`)
	if icon.Str != "image/png" {
		t.Errorf("the home-screen icon is %s", icon)
	}

	h.MustRun(t, "cloudcli-hub", "rotate")
	p.WaitText(".pair", "Pair this device")
}

func TestTheListAndItsMenus(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.MustRun(t, "git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--quiet", "--allow-empty", "-m", "Start")
	h.MustRun(t, "git", "worktree", "add", "--quiet", "-b", "fix-login", h.Path("project-fix"))
	h.start(t)
	gate := mockapi.NewGate()
	h.api.Script("Tidy", mockapi.Answer(mockapi.Hold(gate)))
	h.api.Script("Deploy", mockapi.Answer(mockapi.Bash("touch deployed")))
	h.send(t, h.create(t, "claude", "ask"), "Deploy the site")
	h.send(t, h.create(t, "claude", "ask"), "Tidy the build")

	p := h.open(t, "")
	p.ClickText("button", "New session")
	p.WaitText(".missing", "kimi is not installed")
	p.WaitText(".option.worktree", "fix-login")
	p.look("new")
	p.Click(".option.worktree")
	p.WaitText(".intro", "Asks before edits")
	p.look("empty")
	p.Click(".chip.mode-ask")
	p.WaitText("dialog", "No writes, no shell")
	p.look("modes")
	p.Click("dialog .close")
	p.Click(".more")
	p.Type(".rename input", "Fix <b>login</b>")
	p.look("menu")
	p.ClickText("button", "Rename")
	p.WaitText(".heading h1", "Fix <b>login</b>")
	p.Click(".back.badge") // another session needs the user

	p.WaitText(".row:nth-child(1) .needs-you", "Needs you")
	p.WaitText(".row:nth-child(2) .running", "Running")
	p.look("list")
	p.ClickText(".row", "project-fix")
	p.Click(".more")
	p.ClickText(".label", "Archive")
	p.ClickText("button", "Show 1 archived")

	p.ClickText(".row", "Tidy the build")
	p.Click(".more")
	p.ClickText(".label", "Delete")
	p.ClickText("button", "Delete for good")
	p.Wait(`document.querySelectorAll(".row").length === 2`)
	if running := h.Processes("stream-json"); len(running) != 1 {
		t.Errorf("only the session that waits should have a process: %v", running)
	}
}

func TestWhatAgentsAndUsersSupplyStaysInert(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	var fetched atomic.Bool
	h.api.Handle("GET /pixel.png", func(http.ResponseWriter, *http.Request) { fetched.Store(true) })
	h.api.Script("Show me", mockapi.Say("## Results\n\n<img src=x onerror=alert(1)> and ![a chart]("+h.api.URL+"/pixel.png)\n\n"+
		"| Test | Time |\n|---|--:|\n| `unit` | 3 s |\n\n```go\nfunc main() { fmt.Println(\"a line that is too long for a phone's screen\") }\n```\n\n- [x] built\n- [ ] shipped"))
	p := h.open(t, h.create(t, "claude", "ask"))

	p.Do(chromedp.SetUploadFiles("input[type=file]", []string{harness.Root(t) + "/internal/hub/web/static/icon-192.png"}))
	p.Wait(`document.querySelector(".attached img").naturalWidth === 192`)
	p.Eval(`((dataTransfer) => {
		dataTransfer.items.add(new File(["<script>alert(1)</script>"], "page.html", { type: "text/html" }));
		dataTransfer.items.add(new File([new ArrayBuffer(26 << 20)], "film.mov"));
		document.querySelector(".session").dispatchEvent(new DragEvent("drop", { dataTransfer }));
	})(new DataTransfer())`)
	p.WaitText(".toast", "film.mov was not attached. The limit is 25 MiB.")
	p.WaitText(".attached", "page.html")
	p.say("Show me <i>this</i>")
	p.waitEnd(1, "Finished")
	p.WaitText(".prose", "<img src=x onerror=alert(1)>")
	p.WaitText(".user", "<i>this</i>")
	p.look("markdown")
	if p.Eval(`document.querySelectorAll(".prose img, .user i").length`).Int() > 0 || fetched.Load() {
		t.Error("markup became elements, or a remote image was fetched")
	}
	if p.Eval(`((e) => e.scrollWidth > e.clientWidth)(document.querySelector(".session .scroll"))`).Bool() {
		t.Error("the transcript is wider than the phone")
	}
}

// A network stands between the phone and the hub, as tailscale serve does.
type network struct {
	*httptest.Server
	silent     atomic.Bool  // connections stay open, and carry nothing more
	lostAcks   atomic.Int32 // so many replies to a send are lost
	deliveries atomic.Int32
}

type silenceable struct {
	http.ResponseWriter
	network *network
	lost    bool
}

func (w *silenceable) Write(p []byte) (int, error) {
	if w.lost = w.lost || w.network.silent.Load(); w.lost {
		return len(p), nil
	}
	return w.ResponseWriter.Write(p)
}

func (w *silenceable) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (h *hub) startBehindNetwork(t *testing.T) *network {
	n := &network{}
	target, _ := url.Parse(h.url)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(r *http.Response) error {
		if strings.HasSuffix(r.Request.URL.Path, "/messages") {
			if n.deliveries.Add(1); n.lostAcks.Add(-1) >= 0 {
				return http.ErrAbortHandler
			}
		}
		return nil
	}
	n.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		proxy.ServeHTTP(&silenceable{ResponseWriter: w, network: n}, r)
	}))
	t.Cleanup(func() { n.CloseClientConnections(); n.Close() })
	h.Env["HUB_URL"] = n.URL
	h.start(t)
	return n
}

func TestABadNetworkLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	network, gate := h.startBehindNetwork(t), mockapi.NewGate()
	h.api.Script("Count", mockapi.Answer(mockapi.Text("One.\n\nTwo **and"), mockapi.Hold(gate), mockapi.Text(" a half**.\n\nThree.")))
	id := h.create(t, "claude", "ask")
	p := h.open(t, id)

	p.Type("textarea", "Count")
	p.Reload()
	p.Wait(`document.querySelector("textarea").value === "Count"`)
	network.lostAcks.Store(1)
	p.Click(".send")
	p.WaitText(".prose", "Two")
	harness.Eventually(t, "the send to be retried", func() bool { return network.deliveries.Load() >= 2 })

	network.silent.Store(true)
	gate.Release()
	h.waitState(t, id, "idle")
	p.WaitText(".offline", "No connection")
	p.look("offline")
	network.silent.Store(false)
	network.CloseClientConnections()
	p.waitEnd(1, "Finished")

	h.process.Stop()
	p.say("Sent while it was down")
	p.WaitText(".unsent", "Sending…")
	h.start(t)
	p.waitEnd(2, "Finished")
	want := []string{"Count", "One.", "Two and a half.", "Three.", "Sent while it was down", mockapi.DefaultText}
	if got := p.Texts(".user p, .prose p"); !slices.Equal(got, want) || len(h.api.Requests("Count")) != 2 {
		t.Errorf("after %d model calls the transcript is %q", len(h.api.Requests("Count")), got)
	}
}

func TestTheEnterThatEndsACompositionSendsNothing(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.addTicker(t)
	p := h.open(t, h.start(t).create(t, "ticker", "ask"))
	// As Chromium and then Safari report it, and then a real one. With no text, only the key is taken.
	taken := p.Eval(`[{ isComposing: true }, { keyCode: 229 }, { keyCode: 13 }].map((fields) => !document.querySelector("textarea")
		.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, cancelable: true, ...fields })))`)
	if taken.Raw != "[false,false,true]" {
		t.Errorf("taken for Send: %s", taken.Raw)
	}
}

func TestAFourthAgentAndALongSession(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.addTicker(t)
	id := h.start(t).create(t, "ticker", "ask")
	h.send(t, id, "1 0s novel_update")
	h.waitState(t, id, "idle")
	h.send(t, id, "150 0s tool_call")
	h.waitState(t, id, "idle")

	p := h.open(t, id)
	p.WaitText(".tool", "tick 149 ")
	if shown := len(p.Texts(".tool")); shown >= 150 {
		t.Errorf("%d calls were loaded at once", shown)
	}
	p.Click(".earlier")
	p.Click(".unknown summary")
	p.WaitText(".unknown", "novel_update")
	for i, call := range p.Texts(".tool .subject") {
		if !strings.HasPrefix(call, fmt.Sprint("tick ", i, " ")) {
			t.Fatalf("call %d is %q", i, call)
		}
	}
}

func TestADoubleClickAnswersOneCard(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.api.Script("Do both", mockapi.Answer(mockapi.Text(strings.Repeat("A line.\n\n", 60)), mockapi.Bash("touch first"), mockapi.Bash("touch other")))
	p := h.start(t).open(t, h.create(t, "claude", "ask"))
	p.say("Do both")
	p.WaitText(".ask", "touch first")
	p.Click(".ask .primary")
	p.WaitText(".ask", "touch other")
	p.Eval(`document.querySelector(".ask .primary").dispatchEvent(new MouseEvent("click", { detail: 2, bubbles: true }))`)
	p.Click(".ask .error")
	p.waitEnd(1, "Finished")
	if !h.exists("first") || h.exists("other") {
		t.Errorf("first ran: %v; other ran: %v", h.exists("first"), h.exists("other"))
	}
}
