package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/handover"
)

// forbidden is the word for which the user's own hook blocks a prompt.
const forbidden = "forbidden"

// addTerminal installs the kit's plugin, and that hook.
func (h *hub) addTerminal(t testing.TB) *hub {
	h.Install(t, "cloudcli-kit")
	for _, file := range handover.Files(settings.FromEnviron(h.Environ()), h.Path("bin")) {
		h.Write(t, file.Path, string(file.Data))
	}
	block := `if grep -q ` + forbidden + `; then echo '{"decision":"block","reason":"Not that word."}'; fi`
	h.Write(t, ".claude/settings.json", string(encode(t, object{
		"hooks":       object{"UserPromptSubmit": []object{{"hooks": []object{{"type": "command", "command": block}}}}},
		"permissions": object{"allow": []string{"Bash(sleep:*)"}},
	})))
	return h
}

// A desk has all three front ends.
type desk struct {
	*hub
	cloud *harness.Server
}

func newDesk(t testing.TB) *desk {
	h := newHub(t).addTerminal(t)
	h.AddCloudCLI(t)
	d := &desk{hub: h.start(t), cloud: h.Launch(t)}
	d.cloud.SaveTools(t)
	return d
}

// A conversation is one of Claude Code's sessions, under its three ids.
type conversation struct {
	chat        *harness.Chat
	native, hub string
}

// begin makes a turn in CloudCLI, and picks the session up in the hub.
func (d *desk) begin(t testing.TB, prompt string) conversation {
	c := conversation{chat: d.cloud.Chat(t)}
	c.chat.Turn(prompt)
	c.native = d.cloud.Get(t, "/api/providers/sessions/"+c.chat.Session+"/provider-id").Get("data.sessionId").Str
	d.waitUnheld(t, c.native)
	c.hub = d.call(t, "POST", "sessions", object{"agent": "claude", "dir": d.Project, "mode": "ask", "saved": c.native}).Get("id").Str
	return c
}

// waitUnheld waits until no claude has a session on its command line, or in Claude Code's own list.
func (h *hub) waitUnheld(t testing.TB, native string) {
	t.Helper()
	harness.Eventually(t, "claude to let go", func() bool {
		return len(h.Processes(native)) == 0 && !strings.Contains(h.MustRun(t, "claude", "agents", "--json"), native)
	})
}

func (h *hub) waitSaved(t testing.TB, text string) {
	t.Helper()
	harness.Eventually(t, "the agent to save "+text, func() bool {
		return h.Run(t, "grep", "-rsq", text, h.Path(".claude/projects"), h.Path(".qwen/projects")).Code == 0
	})
}

func (h *hub) resumeInTerminal(t testing.TB, native string) harness.Pane {
	pane := h.OpenPane(t, 140, 150, "claude", "--permission-mode=default", "--resume", native)
	pane.WaitFor(`─\n❯`)
	return pane
}

// answer takes the session over in a terminal's dialog, or chooses to wait. The dialog ignores keys at first, and does not show when.
func answer(terminal harness.Pane, takesOver bool) {
	terminal.WaitFor(`Take it over\?`)
	key := "Escape"
	if takesOver {
		key = "2"
	}
	pressed := time.Now().Add(-time.Second)
	terminal.WaitUntil("the dialog to close", func(screen string) bool {
		isOpen := strings.Contains(screen, "2. Take over")
		if isOpen && time.Since(pressed) > 2*time.Second {
			terminal.Keys(key)
			pressed = time.Now()
		}
		return !isOpen
	})
}

// said is the hub's log, without what the agent never saved.
func (h *hub) said(t testing.TB, id string) (said []string) {
	items := h.call(t, "GET", "sessions/"+id+"/events", nil).Get("items")
	for _, item := range items.Array() {
		fates := items.Get(fmt.Sprintf(`#(id==%q)#.kind`, item.Get("id").Str)).Array()
		switch kind := item.Get("kind").Str; {
		case items.Get(fmt.Sprintf(`#(id=="%d")`, item.Get("at").Int())).Exists():
		case kind == "text":
			said = append(said, strings.TrimSpace(tags.Replace(item.Get("html").Str+item.Get("tail").Str)))
		case kind == "user" && (!item.Get("id").Exists() || fates[len(fates)-1].Str == "taken"):
			said = append(said, item.Get("text").Str)
		}
	}
	return said
}

var tags = strings.NewReplacer("<p>", "", "</p>", "")

// wantSaid waits, with the hub's stream open, until its log is as given.
func (h *hub) wantSaid(t testing.TB, id string, want ...string) {
	t.Helper()
	defer h.request(t, "GET", "stream?session="+id, nil).Body.Close()
	waitEqual(t, "the hub", want, func() []string { return h.said(t, id) })
}

func waitEqual(t testing.TB, what string, want []string, read func() []string) {
	t.Helper()
	var got []string
	defer func() {
		if !slices.Equal(got, want) {
			t.Logf("%s has %q\nwant %q", what, got, want)
		}
	}()
	harness.Eventually(t, what, func() bool {
		got = read()
		return slices.Equal(got, want)
	})
}
