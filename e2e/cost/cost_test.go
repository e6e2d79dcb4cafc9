// Package cost_test runs the Cost tab, the chip and the Slack skill in the real programs, against stand-in services.
package cost_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/tab"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	reportJSON = ".claude-code-ui/plugins/cost/cost.json"
	reportPage = ".claude-code-ui/plugins/cost/cost.html"
	chip       = ".kit-cost-chip button"
	frame      = `document.querySelector('iframe[title="Cost report"]')?.contentDocument`
)

type app struct {
	*harness.Server
	api     *mockapi.Server
	proxy   *litellmtest.Proxy
	session string
	// atStart is the report that the server had written by itself.
	atStart string
}

var shared = harness.Shared(func(t testing.TB) app {
	// The sample data is laid on one UTC day, so do not let the tests straddle two.
	if left := time.Until(time.Now().Truncate(24 * time.Hour).Add(24 * time.Hour)); left < 2*time.Minute {
		time.Sleep(left)
	}
	proxy := litellmtest.Start(t)
	proxy.MoveTo(time.Now())
	home, api := harness.NewCloudCLIHome(t)
	home.Install(t, "cloudcli-cost")
	install(t, home, tab.Plugin)
	home.Write(t, ".config/cloudcli/options", fmt.Sprintf("LITELLM_BASE_URL=%s\nLITELLM_TOKEN=%s\n", proxy.URL, litellmtest.MemberToken))

	// The proxy answers only once the server is up, which shows that the start does not wait for it.
	up := make(chan struct{})
	proxy.Intercept(func(http.ResponseWriter, *http.Request) bool { <-up; return false })
	server := func() *harness.Server { defer close(up); return home.Launch(t) }()
	harness.Eventually(t, "the first report", func() bool { _, err := os.Stat(home.Path(reportJSON)); return err == nil })
	return app{server, api, proxy, server.NewSession(t, home.Project), home.Read(t, reportJSON)}
})

// refresh runs the command as a timer would, with some settings changed.
func (a app) refresh(t *testing.T, env ...string) harness.Result {
	return a.Home.Run(t, "env", append(env, "cloudcli-cost")...)
}

// openTab opens the Cost tab on a page whose minutes last 200 ms.
func (a app) openTab(t *testing.T, view harness.View) *harness.Page {
	page := a.NewPage(t, view)
	page.OnLoad(`{ const wait = setTimeout; window.setTimeout = (f, ms, ...rest) => wait(f, ms === 60000 && f.name === "refresh" ? 200 : ms, ...rest) }`)
	page.Goto(a.URL + "/session/" + a.session)
	page.Click(`[role=tab][aria-label="Cost"]`)
	waitInFrame(page, "This machine")
	return page
}

func waitInFrame(page *harness.Page, text string) {
	page.Wait(fmt.Sprintf("%s?.body?.innerText.includes(%q)", frame, text))
}

func TestTheServerWritesAPrivateReportAtStart(t *testing.T) {
	a := shared(t)
	if got := gjson.Get(a.atStart, "chip.text").Str; got != "today $24.52 · cycle 43.4%" {
		t.Errorf("the first report is %.300s", a.atStart)
	}
	for _, path := range []string{"/api/plugins/cost/assets/cost.json", "/api/plugins/cost/assets/cost.html", "/cost.json", "/cost.html"} {
		response, err := http.Get(a.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode == http.StatusOK {
			t.Errorf("%s needs no login", path)
		}
	}
}

func TestTheTabAndTheChipFollowTheReport(t *testing.T) {
	a := shared(t)
	a.refresh(t)
	page := a.openTab(t, harness.Desktop)
	page.WaitText(chip, "today $24.52 · cycle 43.4%")
	page.WaitText("[role=status]", "Updated just now")
	waitInFrame(page, `<img src=x onerror=alert(1)> & "q"`)
	page.Screenshot("cost-tab-light")

	button := fmt.Sprintf("document.querySelector(%q)", chip)
	tooltip := page.Eval(button + ".title").Str
	for _, want := range []string{"$260.57 of $600.00", "resets ", "team Platform, $955.65 of $2,500.00"} {
		if !strings.Contains(tooltip, want) {
			t.Errorf("the tooltip lacks %q: %s", want, tooltip)
		}
	}
	if next := page.Eval(button + ".parentElement.nextElementSibling.textContent").Str; next != "Settings" {
		t.Errorf("the chip is above %q", next)
	}

	page.Eval(`document.documentElement.classList.add("dark")`)
	page.Wait("getComputedStyle(" + frame + ".documentElement).backgroundColor === getComputedStyle(document.body).backgroundColor")

	page.Eval(frame + ".defaultView.scrollTo(0, 700)")
	a.proxy.Rows[0].Spend += 100
	defer func() { a.proxy.Rows[0].Spend -= 100 }()
	a.refresh(t)
	waitInFrame(page, "$124.52")
	page.WaitText(chip, "today $124.52")
	if top := page.Eval(frame + ".documentElement.scrollTop").Int(); top != 700 {
		t.Errorf("the refresh scrolled from 700 to %d", top)
	}

	written, old := gjson.Get(a.Home.Read(t, reportJSON), "generatedAt").Str, time.Now().Add(-3*time.Hour).UTC().Format(time.RFC3339)
	a.Home.Write(t, reportPage, strings.ReplaceAll(a.Home.Read(t, reportPage), written, old))
	a.Home.Write(t, reportJSON, fmt.Sprintf(`{"generatedAt":%q,"chip":{"text":"today $1.00","details":[],"expires":%[1]q}}`, old))
	page.WaitText("[role=status]", "Out of date: updated 3 hours ago")
	page.WaitText(chip, "today —")

	if result := a.refresh(t, "LITELLM_TOKEN=sk-wrong"); result.Code != 1 {
		t.Errorf("a wrong key gives %+v", result)
	}
	waitInFrame(page, "the key is unknown")
	page.Wait(button + `.title.includes("the key is unknown")`)
	page.Click(chip)
	page.Screenshot("cost-tab-failed")
	for _, logged := range page.Errors() {
		if !strings.Contains(logged, "Version check failed") { // CloudCLI's own, with no network
			t.Errorf("the page logged %q", logged)
		}
	}
}

func TestWithNoProxyThisMachinesUsageShowsOnAPhone(t *testing.T) {
	a := shared(t)
	a.api.Script("costly", mockapi.Say("Done.").WithUsage(mockapi.Usage{Input: 100_000, Output: 2000}))
	a.ChatIn(t, a.session).Turn("a costly turn")
	// Claude Code's gateway here is the model API, which is no LiteLLM proxy.
	harness.Eventually(t, "the turn's value", func() bool {
		a.refresh(t, "LITELLM_BASE_URL=", "LITELLM_TOKEN=")
		return gjson.Get(a.Home.Read(t, reportJSON), "today").Num > 0.1
	})
	today := fmt.Sprintf("$%.2f", gjson.Get(a.Home.Read(t, reportJSON), "today").Num)

	page := a.openTab(t, harness.PhoneDark)
	for _, want := range []string{today, "value at API rates", "~/project", "is not a LiteLLM proxy"} {
		waitInFrame(page, want)
	}
	page.Wait(frame + `.documentElement.dataset.theme === "dark"`)
	page.Screenshot("cost-tab-phone")
	page.Click(`button[aria-label="Open menu"]`)
	page.ClickText(chip, "today "+today+" · at API rates")
	page.WaitText(".kit-cost-chip [aria-expanded=true] + ul", "Yesterday $0.00")
	page.Screenshot("cost-chip-phone")
}

func TestThePageStandsAloneAtPhoneWidth(t *testing.T) {
	a := shared(t)
	a.refresh(t)
	backgrounds := map[string]bool{}
	page := harness.NewPage(t, harness.Phone)
	page.Goto("file://" + a.Home.Path(reportPage))
	for _, view := range []harness.View{harness.Phone, harness.PhoneDark} {
		page.SetView(view)
		backgrounds[page.Eval("getComputedStyle(document.documentElement).backgroundColor").Str] = true
	}
	got := page.Eval(`[document.documentElement.scrollWidth, performance.getEntriesByType("resource").length, document.images.length]`).Raw
	if got != "[390,0,0]" || len(backgrounds) != 2 {
		t.Errorf("width, requests and images are %s, on the backgrounds %v", got, backgrounds)
	}
}
