package claude

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

type turn struct {
	translator
	send       func(frame any)
	configDir  string
	mode       agent.Mode
	native     string            // the mode that the CLI is believed to be in
	bypassable bool              // only a process started in full mode can enter it
	busy       bool              // a result is due
	background int               // tasks that outlive the result
	held       []agent.Message   // commands, and what follows them, wait for the result
	steers     map[string]string // message ids by uuid, until the CLI echoes them
	asks       map[string]request
	prompt     agent.Message // the one that began the present turn
	unechoed   string        // its uuid, until the CLI has come to it
	context    transcript.Reading
	unapplied  string         // the id of a change of settings that is out
	waiting    []gjson.Result // hooks that are answered after it
}

func newTurn(configDir string, mode agent.Mode, send func(any), emit func(agent.Event)) *turn {
	t := &turn{
		translator: translator{emit: emit}, send: send, configDir: configDir, bypassable: mode == agent.ModeFull,
		steers: map[string]string{}, asks: map[string]request{},
	}
	send(controlRequest("initialize", object{"subtype": "initialize", "hooks": planGuard()}))
	t.setMode(mode)
	return t
}

func (t *turn) input(input agent.Input) {
	switch {
	case input.Message != nil:
		t.held = append(t.held, *input.Message)
		t.deliver()
	case input.Answer != nil:
		t.answer(*input.Answer)
	case input.Model != "":
		t.send(controlRequest(rand.Text(), object{"subtype": "set_model", "model": input.Model}))
	case input.Mode != "":
		t.setMode(input.Mode)
		if t.mode == agent.ModeFull && !t.bypassable {
			t.native = nativeModes[agent.ModeEdits] // and the hub approves the rest
		}
		t.send(controlRequest(rand.Text(), object{"subtype": "set_permission_mode", "mode": t.native}))
	}
}

func (t *turn) deliver() {
	for len(t.held) > 0 && !(t.busy && t.held[0].IsCommand()) {
		message, uuid := t.held[0], newUUID()
		t.held = t.held[1:]
		t.send(object{"type": "user", "uuid": uuid, "message": object{"role": "user", "content": message.Text}})
		if t.busy {
			t.steers[uuid] = message.ID
		} else {
			t.busy, t.prompt, t.unechoed = true, message, uuid
			t.emit(agent.Event{Kind: agent.Taken, ID: message.ID})
		}
	}
}

func newUUID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// line handles one line of output, and reports whether the process has nothing left to do.
func (t *turn) line(line string) (over bool) {
	if !gjson.Valid(line) {
		t.emit(agent.NotUnderstood(line))
		return false
	}
	frame := gjson.Parse(line)
	switch frame.Get("type").Str {
	case "control_request":
		t.request(frame)
	case "control_cancel_request":
		t.withdraw(frame.Get("request_id").Str)
	case "control_response":
		t.response(frame.Get("response"))
	case "result":
		if t.unechoed != "" && frame.Get("origin.kind").Str == "task-notification" {
			return false // a resumed session first deals with the tasks that its last process left
		}
		t.unechoed = ""
		t.carryOver(frame.Get("result").Str)
		t.reportContext(frame.Get("modelUsage"))
		return t.finish(readResult(frame))
	default:
		t.track(frame)
		t.frame(frame)
		if agent.Schedules(frame.Get(`message.content.#(type=="tool_use").name`).Str) {
			t.emit(agent.NotScheduled)
		}
	}
	return false
}

func (t *turn) response(reply gjson.Result) {
	if reply.Get("request_id").Str == t.unapplied {
		t.applied()
	}
	if failure := reply.Get("error"); failure.Exists() {
		t.emit(agent.Event{Kind: agent.Notice, Text: failure.String(), Failed: true})
	} else if reply.Get("request_id").Str == "initialize" {
		t.emit(agent.Event{Kind: agent.CatalogIs, Catalog: readCatalog(reply.Get("response"))})
	}
}

// track follows the state that the conversation's frames reveal.
func (t *turn) track(frame gjson.Result) {
	if uuid := frame.Get("uuid").Str; uuid == t.unechoed {
		t.unechoed = ""
	} else if id, ok := t.steers[uuid]; ok {
		delete(t.steers, uuid)
		t.emit(agent.Event{Kind: agent.Taken, ID: id})
	}
	if reading, ok := transcript.ReadContext([]byte(frame.Raw)); ok {
		reading.Model = cmp.Or(reading.Model, t.context.Model)
		t.context = reading
	}
	switch frame.Get("subtype").Str {
	case "init":
		t.busy = true
		t.emit(agent.Event{Kind: agent.Working})
		if id := frame.Get("session_id").Str; id != "" {
			t.emit(agent.Event{Kind: agent.SessionIs, ID: id})
		}
	case "session_title_changed": // each process also repeats the old name, which would undo one given in the hub
		if name, typed := t.prompt.Command(); name == "/rename" { // with no name after it, a model makes one
			title := frame.Get("title").Str
			t.emit(agent.Event{Kind: agent.TitleIs, Text: title, Typed: agent.Headline(title) == agent.Headline(typed)})
		}
	case "background_tasks_changed":
		t.background = len(frame.Get("tasks").Array())
	case "task_notification":
		if t.background > 0 { // otherwise the tool's result follows
			t.notice(frame.Get("summary").Str)
		}
	case "status":
		t.modeIs(frame.Get("permissionMode").Str)
	}
}

func (t *turn) reportContext(byModel gjson.Result) {
	if t.context.Compacted { // unknown until the next call
		t.emit(agent.Event{Kind: agent.ContextIs})
		return
	}
	for model, usage := range byModel.Map() {
		name, _, _ := strings.Cut(model, "[") // as in "[1m]"
		if size := usage.Get("contextWindow").Int(); name == t.context.Model && size > 0 {
			t.emit(agent.Event{Kind: agent.ContextIs, Context: agent.Context{Used: t.context.Context, Size: size}})
		}
	}
}

func (t *turn) modeIs(native string) {
	for mode, name := range nativeModes {
		if name == native && native != t.native {
			t.setMode(mode)
			t.emit(agent.Event{Kind: agent.ModeIs, Mode: mode})
		}
	}
}

func (t *turn) finish(end agent.Event) (over bool) {
	if len(t.steers) > 0 { // they came too late for this result, and start the next
		if end.Outcome == agent.Failed {
			t.emit(agent.Event{Kind: agent.Notice, Text: end.Text, Failed: true})
		}
		return false
	}
	t.busy = false
	if t.background > 0 {
		t.emit(agent.Event{Kind: agent.Background})
	}
	t.emit(end)
	if end.Outcome == agent.Failed {
		t.held = nil
	}
	t.deliver()
	return !t.busy && t.background == 0
}
