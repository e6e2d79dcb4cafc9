package chat

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const (
	mixSequences = 24 // E2E_MIX_SEQUENCES asks for more
	mixSteps     = 9
	mixJob       = "sleep 600.5"
)

// TestRandomMix plays seeded sequences of everything a user and a machine can do to a chat.
func TestRandomMix(t *testing.T) {
	sequences, err := strconv.Atoi(os.Getenv("E2E_MIX_SEQUENCES"))
	if err != nil {
		sequences = mixSequences
	}
	for seed := range sequences {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			m := &mix{scene: newScene(t), random: rand.New(rand.NewPCG(uint64(seed), 3))}
			m.tab = m.Chat
			m.send()
			for range mixSteps {
				m.step()
			}
			m.finish()
			m.check()
		})
	}
}

// In a mix the scene's own socket stays connected and sees every frame, while tab comes and goes.
type mix struct {
	*scene
	random *rand.Rand
	tab    *harness.Chat
	sent   []string
}

func (m *mix) step() {
	// The pause is part of the input: it moves each action to another moment of the turn.
	time.Sleep(time.Duration(m.random.IntN(4)*m.random.IntN(120)) * time.Millisecond)
	switch roll := m.random.IntN(20); {
	case roll < 12:
		m.send()
	case roll < 15:
		m.tab.Abort()
	case roll < 18:
		m.reconnect()
	default:
		m.kill()
	}
}

func (m *mix) send() {
	background := func(command string) mockapi.Reply {
		return mockapi.Answer(mockapi.Tool("Bash", map[string]any{"command": command, "run_in_background": true}))
	}
	replies := []mockapi.Reply{mockapi.Say("Yes."), mockapi.Answer(mockapi.Bash("sleep 0.3")), background("sleep 0.4"), background(mixJob)}
	prompt := m.script(fmt.Sprintf("message %d", len(m.sent)), replies[m.random.IntN(len(replies))])
	m.sent = append(m.sent, prompt)
	m.Send(prompt)
}

func (m *mix) reconnect() {
	if m.tab != m.Chat {
		m.tab.Close()
	}
	m.tab = m.ChatIn(m.t, m.Session)
	m.tab.Subscribe(0)
	m.tab.WaitKind("chat_subscribed")
}

func (m *mix) kill() {
	for _, p := range m.Home.Processes(claudeFlag) {
		syscall.Kill(p.PID, syscall.SIGKILL)
	}
}

// finish lets the last run end by itself, then stops whatever waits in the background.
func (m *mix) finish() {
	catchUp(m.Chat)
	harness.Eventually(m.t, "the last run to complete", func() bool { return !m.busy() })
	harness.Eventually(m.t, "claude to go", func() bool {
		m.Abort()
		catchUp(m.Chat)
		return !m.busy() && len(m.Home.Processes(claudeFlag)) == 0
	})
	m.Home.WaitGone(m.t, mixJob)
	catchUp(m.Chat)
}

func (m *mix) check() {
	// Its process starts only once the last one is accounted for.
	closing := m.script("closing")
	m.Turn(closing)
	frames := m.Frames()
	m.checkRuns(frames)

	conversation := m.api.WaitStep(m.t, closing, 0).Body.Get("messages").Raw
	returned := values(frames, "kit.text")
	for _, prompt := range m.sent {
		copies := strings.Count(conversation, prompt)
		cameBack := len(slices.DeleteFunc(slices.Clone(returned), func(text string) bool { return text != prompt }))
		if copies+cameBack != 1 {
			m.t.Errorf("%q is in the conversation %d times and came back %d times", prompt, copies, cameBack)
		}
	}
	if pending := unsettled(frames); len(pending) > 0 {
		m.t.Errorf("rows left standing: %q", pending)
	}
}

// checkRuns relies on a run's frames being numbered without gaps.
func (m *mix) checkRuns(frames []gjson.Result) {
	var last int64
	completes := 1
	for _, frame := range frames {
		seq := frame.Get("seq").Int()
		if seq == 0 {
			continue
		}
		if seq <= last {
			m.t.Errorf("frame %d came after %d", seq, last)
		}
		if seq != last+1 {
			if completes != 1 {
				m.t.Errorf("the run before frame %d had %d completes", seq, completes)
			}
			completes = 0
		}
		if frame.Get("kind").Str == "complete" {
			completes++
		}
		last = seq
	}
	if completes != 1 {
		m.t.Errorf("the last run had %d completes", completes)
	}
}

// unsettled lists the standing rows that nothing replaced.
func unsettled(frames []gjson.Result) []string {
	var keys []string
	for _, frame := range frames {
		key := frame.Get("replaces").Str
		keys = slices.DeleteFunc(keys, func(other string) bool { return other == key })
		if frame.Get("standing").Bool() {
			keys = append(keys, key)
		}
	}
	return keys
}
