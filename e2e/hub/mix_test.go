package hub_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	mathrand "math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
)

const (
	mixSequences = 5 // E2E_HANDOVER_SEEDS=FIRST-LAST asks for others
	mixSteps     = 10
)

// Every message and every reply of a mix is one of these words.
var (
	messageToken = regexp.MustCompile(`say-\w+`)
	replyToken   = regexp.MustCompile(`reply-\d+`)
)

type frontEnd int

const (
	inHub frontEnd = iota
	inCloudCLI
	inTerminal
)

func (f frontEnd) String() string { return [...]string{"hub", "CloudCLI", "terminal"}[f] }

// TestRandomMixOfThreeFrontEnds plays seeded sequences of all that can be done to one conversation, from anywhere.
func TestRandomMixOfThreeFrontEnds(t *testing.T) {
	t.Parallel()
	first, last := 1, mixSequences
	fmt.Sscanf(os.Getenv("E2E_HANDOVER_SEEDS"), "%d-%d", &first, &last)
	d := newDesk(t)
	d.OpenPane(t, 20, 5, "sleep", "86400") // or tmux would exit with each terminal, just as the next opens
	var replies atomic.Int64
	d.api.ScriptFunc("", func(mockapi.Request) mockapi.Reply { return mockapi.Say("No marker.") })
	d.api.ScriptFunc("say-", func(r mockapi.Request) mockapi.Reply {
		text := mockapi.Text(fmt.Sprintf("reply-%d", replies.Add(1)))
		messages := messageToken.FindAllString(r.Body.Get("messages").Raw, -1)
		switch kind := messages[len(messages)-1]; {
		case r.Step == 0 && strings.HasSuffix(kind, "tool"):
			return mockapi.Answer(text, mockapi.Bash("sleep 0.7"))
		case strings.HasSuffix(kind, "slow"):
			gate := mockapi.NewGate()
			time.AfterFunc(700*time.Millisecond, gate.Release)
			return mockapi.Answer(text, mockapi.Hold(gate), mockapi.Text(" and so on."))
		}
		return mockapi.Answer(text)
	})
	for seed := first; seed <= last; seed++ {
		t.Run(strconv.Itoa(seed), func(seedT *testing.T) {
			m := &mix{desk: d, owner: t, t: seedT, random: mathrand.New(mathrand.NewPCG(uint64(seed), 16)), sent: map[string]int{}}
			seedT.Cleanup(m.closeTerminal)
			seedT.Cleanup(m.logTranscript)
			m.conversation = d.begin(seedT, m.count("say-first"))
			m.tabs = []*harness.Chat{m.chat}
			m.phone = d.open(seedT, m.conversation.hub)
			for range mixSteps {
				m.step()
			}
			m.finish()
			m.check()
		})
	}
}

type mix struct {
	*desk
	conversation
	owner, t *testing.T // a server that is started again outlasts the sequence
	random   *mathrand.Rand
	at       frontEnd
	tabs     []*harness.Chat // every connection that CloudCLI has had
	phone    phone
	terminal *harness.Pane
	messages int
	sent     map[string]int // how often each text was given to the hub or CloudCLI
	refused  []string       // by the hub, at once
}

func (m *mix) step() {
	// The pause is part of the input: it moves each action to another moment of the turn.
	time.Sleep(time.Duration(m.random.IntN(4)*m.random.IntN(250)) * time.Millisecond)
	hasMoved := m.random.IntN(5) < 2
	if hasMoved {
		m.at = (m.at + frontEnd(1+m.random.IntN(2))) % 3
	}
	actions := []struct {
		name   string
		weight int
		do     func()
	}{
		{"send", 11, m.send}, {"stop", 2, m.stop}, {"take over", 3, func() { m.takeOver(); m.send() }},
		{"close the page", 2, m.closePage}, {"kill claude", 1, m.killClaude}, {"kill the front end", 1, m.killFrontEnd},
	}
	roll := m.random.IntN(20)
	for _, action := range actions {
		if roll -= action.weight; roll < 0 {
			m.t.Logf("%s: %s", m.at, action.name)
			action.do()
			return
		}
	}
}

func (m *mix) count(text string) string {
	m.sent[text]++
	return text
}

func (m *mix) send() {
	m.messages++
	kinds := []string{"say-%dtool", "say-%dtool", "say-%dslow", "say-%dslow", "say-%d", "say-yes", "say-yes", forbidden + "-%d"}
	text := strings.ReplaceAll(kinds[m.random.IntN(len(kinds))], "%d", strconv.Itoa(m.messages))
	m.t.Log("  ", text)
	m.say(text)
}

func (m *mix) say(text string) {
	switch m.at {
	case inHub:
		response := m.request(m.t, "POST", "sessions/"+m.conversation.hub+"/messages", object{"id": rand.Text(), "text": m.count(text)})
		answer, _ := io.ReadAll(response.Body)
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			m.t.Logf("   %s", answer)
			m.refused = append(m.refused, text)
		}
	case inCloudCLI:
		receipt := rand.Text()
		m.chat.SendFrame("chat.send", object{"content": m.count(text), "options": m.chat.Options, "receipt": receipt})
		m.chat.Wait("a receipt", func(frame gjson.Result) bool { return frame.Get("received").Str == receipt })
	case inTerminal:
		m.typeInTerminal(text, m.random.IntN(2) == 0)
	}
}

// typeInTerminal returns once the terminal has saved the prompt, or its refusal.
func (m *mix) typeInTerminal(text string, takesOver bool) {
	if m.terminal == nil {
		m.terminal = new(m.resumeInTerminal(m.t, m.native))
	}
	before := len(m.terminalsRows())
	m.terminal.Keys("C-u")
	m.terminal.WaitFor(`!─\n❯.(say-|` + forbidden + `)`)
	if strings.HasPrefix(text, forbidden) { // in the middle of a turn, its refusal would leave no row
		m.terminal.WaitFor("!esc to interrupt")
	}
	m.terminal.Keys("-l", text)
	m.terminal.WaitFor(`─\n❯.` + text)
	m.terminal.Keys("Enter")
	isAnswered := false
	m.terminal.WaitUntil("the prompt to be taken or refused", func(screen string) bool {
		if !isAnswered && strings.Contains(screen, "2. Take over") {
			answer(*m.terminal, takesOver)
			isAnswered = true
		}
		return len(m.terminalsRows()) > before
	})
}

func (m *mix) transcript() string {
	paths, _ := filepath.Glob(m.Path(".claude/projects/*", m.native+".jsonl"))
	return m.Read(m.t, paths[0])
}

func (m *mix) logTranscript() {
	if !m.t.Failed() {
		return
	}
	var outline string
	for line := range strings.Lines(m.transcript()) {
		row := gjson.Parse(line)
		if id := row.Get("uuid").Str + row.Get("leafUuid").Str; id != "" {
			outline += fmt.Sprintf("\n%.4s < %-4.4s %-7s %s %.90s", id, row.Get("parentUuid").Str, row.Get("entrypoint").Str, row.Get("type").Str,
				row.Get("[message.content,content,attachment.type,attachment.prompt]").Raw)
		}
	}
	m.t.Log("the transcript:", outline)
}

// terminalsRows are the prompts that a terminal has saved, and its notes of those that it refused.
func (m *mix) terminalsRows() (rows []string) {
	for line := range strings.Lines(m.transcript()) {
		if !strings.Contains(line, `"entrypoint":"cli"`) {
			continue
		}
		if row := gjson.Parse(line); typed.Read(row).Kind == typed.Message {
			rows = append(rows, typed.Read(row).Text)
		} else if strings.Contains(row.Get("content").Str, " hook") {
			rows = append(rows, "")
		}
	}
	return rows
}

func (m *mix) stop() {
	switch m.at {
	case inHub:
		m.call(m.t, "POST", "sessions/"+m.conversation.hub+"/stop", nil)
	case inCloudCLI:
		m.chat.Abort()
	case inTerminal:
		// Before the reply begins, Esc withdraws the prompt, which is a rewind.
		if m.terminal != nil && regexp.MustCompile(`(?s)reply-\d+[^❯]*─\n❯[^\n]*\n─.*esc to interrupt`).MatchString(m.terminal.Screen()) {
			m.terminal.Keys("Escape")
			m.terminal.WaitFor("!esc to interrupt")
		}
	}
}

func (m *mix) takeOver() {
	switch m.at {
	case inHub:
		m.call(m.t, "POST", "sessions/"+m.conversation.hub+"/take-over", object{"interrupt": true})
	case inCloudCLI:
		m.cloud.Post(m.t, "/api/kit/take-over", object{"sessionId": m.chat.Session, "interrupt": true})
	case inTerminal:
		m.typeInTerminal(forbidden+"-knock", true)
	}
	m.noticeTerminalsEnd()
}

// terminalsClaude leaves out tmux, whose command line is that of its first window.
func (m *mix) terminalsClaude() []harness.Running {
	return slices.DeleteFunc(m.Processes("=default --resume "+m.native), func(p harness.Running) bool { return !strings.HasPrefix(p.Command, "claude") })
}

func (m *mix) noticeTerminalsEnd() {
	if len(m.terminalsClaude()) == 0 {
		m.terminal = nil
	}
}

func (m *mix) closePage() {
	switch m.at {
	case inHub:
		m.phone.Goto("about:blank")
	case inCloudCLI:
		m.reconnect()
	case inTerminal:
		m.closeTerminal()
	}
}

func (m *mix) reconnect() {
	m.chat = m.cloud.ChatIn(m.t, m.chat.Session)
	m.tabs = append(m.tabs, m.chat)
	m.chat.Subscribe(0)
	m.chat.WaitKind("chat_subscribed")
	m.catchUp()
}

func (m *mix) catchUp() {
	m.chat.SendFrame("no such frame", nil)
	m.chat.Wait("the server's answer", func(frame gjson.Result) bool { return frame.Get("code").Str == "UNKNOWN_MESSAGE_TYPE" })
}

func (m *mix) closeTerminal() { m.signalTerminal(syscall.SIGHUP) }

func (m *mix) signalTerminal(signal syscall.Signal) {
	if m.terminal != nil {
		for _, p := range m.terminalsClaude() {
			syscall.Kill(p.PID, signal)
		}
		harness.Eventually(m.t, "the terminal to end", func() bool { return len(m.terminalsClaude()) == 0 })
		m.terminal = nil
	}
}

const frontEndsClaude = "--permission-prompt-tool"

func (m *mix) killClaude() {
	for _, p := range m.Processes(frontEndsClaude) {
		syscall.Kill(p.PID, syscall.SIGKILL)
	}
}

func (m *mix) killFrontEnd() {
	switch m.at {
	case inHub:
		must(m.t, m.process.Cmd.Process.Kill())
		m.process.Wait(m.t)
		time.Sleep(time.Duration(m.random.IntN(1000)) * time.Millisecond) // claude works on meanwhile
		m.start(m.owner)
	case inCloudCLI:
		must(m.t, m.cloud.Cmd.Process.Kill())
		m.cloud.Wait(m.t)
		m.cloud = m.Launch(m.owner)
		m.reconnect()
	case inTerminal:
		m.signalTerminal(syscall.SIGKILL)
	}
}

// finish lets every turn end by itself. No process may be left but an open terminal.
func (m *mix) finish() {
	m.catchUp()
	m.waitState(m.t, m.conversation.hub, "idle")
	harness.Eventually(m.t, "CloudCLI's run to end", func() bool {
		return !strings.Contains(m.cloud.Get(m.t, "/api/providers/sessions/running").Raw, m.chat.Session)
	})
	m.WaitGone(m.t, frontEndsClaude)
	if m.terminal != nil {
		m.terminal.WaitFor("!esc to interrupt")
	}
	m.WaitGone(m.t, "sleep 0.7")
	m.catchUp()
}

func (m *mix) check() {
	const closing = "say-last"
	m.at = frontEnd(m.random.IntN(3))
	m.t.Logf("%s: the last message", m.at)
	earlier := len(m.api.AllRequests())
	if m.at == inTerminal {
		for !slices.Contains(m.terminalsRows(), closing) { // it may have to catch up first
			m.typeInTerminal(closing, true)
		}
	} else {
		m.takeOver()
		m.say(closing)
	}
	var request string
	harness.Eventually(m.t, "the last request", func() bool {
		for _, r := range m.api.AllRequests()[earlier:] {
			if r.Contains(closing) && r.Body.Get("tools.0").Exists() {
				request = r.Body.Get("messages").Raw
			}
		}
		return request != ""
	})
	m.finish()

	// The model's last reply is on the screens alone.
	messages, replies := messageToken.FindAllString(request, -1), replyToken.FindAllString(request, -1)
	want := slices.Concat(messages, replies)
	shown := func(screen string) []string {
		replies := replyToken.FindAllString(screen, -1)
		return append(messageToken.FindAllString(screen, -1), replies[:max(0, len(replies)-1)]...)
	}
	if m.phone.Eval("location.href").Str == "about:blank" {
		m.phone = m.open(m.t, m.conversation.hub)
	}
	waitEqual(m.t, "the hub's page", want, func() []string {
		return shown(strings.Join(m.phone.Texts(".transcript .user:not(:has(.status > *)) > p, .prose:not(.unsaved), .transcript .warning"), " "))
	})
	m.checkCloudCLI(want, shown)
	if m.terminal == nil {
		m.terminal = new(m.resumeInTerminal(m.t, m.native))
	}
	waitEqual(m.t, "the terminal", want, func() []string {
		above, _, _ := strings.Cut(m.terminal.Screen(), "─\n❯")
		return shown(regexp.MustCompile(`∷[^❯●]*`).ReplaceAllString(above, "")) // a hook's note quotes the prompt
	})
	m.checkEachMessage(messages)
}

func (m *mix) checkCloudCLI(want []string, shown func(screen string) []string) {
	page := m.cloud.NewPage(m.t, harness.Desktop)
	page.OnLoad("delete window.IntersectionObserver") // with it, only the rows near the view are drawn
	page.Goto(m.cloud.URL + "/session/" + m.chat.Session)
	waitEqual(m.t, "CloudCLI's page", want, func() []string {
		page.Eval(`[...document.querySelectorAll(".chat-messages-pane button")].find((b) => /Load all/.test(b.textContent))?.click()`)
		page.Eval(`((pane) => pane && (pane.scrollTop = pane.scrollTop > 0 ? 0 : 300))(document.querySelector(".chat-messages-pane"))`) // which offers that
		return shown(strings.Join(page.Texts(".chat-message:not(.error, :has(.kit-row))"), " "))
	})
	if text := strings.Join(page.Texts(".kit-row"), "\n"); strings.Contains(text, "remembers") {
		m.t.Errorf("the transcript has forked: %s", text)
	}
}

// checkEachMessage counts: whatever was given to a front end has reached the model once, or has come back.
func (m *mix) checkEachMessage(messages []string) {
	cameBack := slices.Concat(m.refused, m.phone.Texts(".transcript .user:has(.status .error) > p"))
	rows := map[string]string{}
	for _, tab := range m.tabs {
		for _, frame := range tab.Frames() {
			if frame.Get("kit.type").Str == "returned" {
				rows[frame.Get("id").Str] = frame.Get("kit.text").Str
			}
		}
	}
	cameBack = slices.AppendSeq(cameBack, maps.Values(rows))
	for _, text := range m.terminalsRows() {
		if text != "" {
			m.count(text)
		}
	}
	for _, text := range slices.Concat(messages, cameBack) {
		m.sent[text]--
	}
	for text, left := range m.sent {
		if left != 0 {
			m.t.Errorf("%q is lost %d times. The model has %q, and %q came back", text, left, messages, cameBack)
		}
	}
}
