package harness_test

import (
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestMain(m *testing.M) { harness.Main(m) }

type app struct {
	*harness.Server
	api *mockapi.Server
}

var stock = harness.Shared(func(t testing.TB) app {
	home, api := harness.NewCloudCLIHome(t)
	return app{home.StartStock(t), api}
})

func TestChatRunsAScriptThroughClaude(t *testing.T) {
	app := stock(t)
	gate := mockapi.NewGate()
	app.api.Script("make-file",
		mockapi.Answer(mockapi.Thinking("Hm."), mockapi.Bash("printf made | tee made.txt")),
		mockapi.Answer(mockapi.Text("It is "), mockapi.Hold(gate), mockapi.Text("done.")))

	chat := app.Chat(t)
	chat.Send("please make-file")
	gate.Wait(t)
	if got := app.Home.Read(t, "project/made.txt"); got != "made" {
		t.Errorf("the tool wrote %q", got)
	}
	gate.Release()
	chat.WaitText("It is done.")
	chat.WaitKind("complete")
	harness.Eventually(t, "the history", func() bool { return len(app.History(t, chat.Session)) > 0 })

	chat.Turn("/compact")
	chat.Turn("go on")
	app.api.WaitRequest(t, func(r mockapi.Request) bool { return r.Contains("go on") && r.Contains(mockapi.DefaultSummary) })
}

func TestPageHoldsAConversation(t *testing.T) {
	app := stock(t)
	app.api.Script("greet", mockapi.Say("Hello from the mock."))

	page := app.Open(t, harness.PhoneDark, "/session/"+app.NewSession(t, app.Home.Project))
	page.Click(harness.Composer)
	page.Send("greet me")
	page.WaitText(".chat-message", "Hello from the mock.")
	if got := page.Eval(`[innerWidth, document.documentElement.classList.contains("dark")]`).Raw; got != "[390,true]" {
		t.Errorf("width and dark mode are %s", got)
	}

	page.Eval(`setTimeout(() => { throw new Error("on purpose") })`)
	harness.Eventually(t, "the exception", func() bool { return strings.Contains(strings.Join(page.Errors(), "\n"), "on purpose") })
}

func TestOrphansEndWithTheirHome(t *testing.T) {
	var home *harness.Home
	t.Run("test", func(t *testing.T) {
		home = harness.NewHome(t)
		home.MustRun(t, "sh", "-c", "sleep 600 >/dev/null 2>&1 &")
		harness.Eventually(t, "the orphan", func() bool { return len(home.Processes("sleep 600")) == 1 })
	})
	if left := home.Processes(""); len(left) > 0 {
		t.Errorf("left running: %v", left)
	}
}

func TestFreePortsAreNeverGivenTwice(t *testing.T) {
	const lowestOfTheSystem = 32768
	given := map[int]bool{}
	for range 500 {
		port := harness.FreePort(t)
		if given[port] || port >= lowestOfTheSystem {
			t.Fatalf("port %d could be taken by another", port)
		}
		given[port] = true
	}
}

func TestAClickLandsOnceOnAnElementThatIsReplacedUnderTheMouse(t *testing.T) {
	page := harness.NewPage(t, harness.Desktop)
	page.Eval(`(() => {
		window.clicks = 0;
		document.body.innerHTML = '<button onclick="clicks++">Open</button>';
		addEventListener("mousedown", ({ target }) => target.replaceWith(target.cloneNode(true)), { once: true });
	})()`)
	page.Click("button")
	if clicks := page.Eval("clicks").Int(); clicks != 1 {
		t.Errorf("%d clicks landed", clicks)
	}
}
