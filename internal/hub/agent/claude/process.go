package claude

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A process follows one running CLI, from the first message to the end of its last turn.
type process struct {
	translator
	send       func(frame any)
	configDir  string
	mode       agent.Mode
	native     string          // the mode that the CLI is believed to be in
	bypassable bool            // only a process started in full mode can enter it
	busy       bool            // a result is due
	background int             // tasks that outlive the result
	held       []agent.Message // commands, and what follows them, wait for the result
	out        []*sent         // until the CLI echoes them
	asks       map[string]request
	prompt     agent.Message // the one that began the present turn
	context    transcript.Reading
	unapplied  string         // the id of a change of settings that is out
	waiting    []gjson.Result // hooks that are answered after it
}

// A sent is a message that the CLI has been given.
type sent struct {
	agent.Message
	isStarted bool // it belongs to the present turn
}

func newProcess(configDir string, mode agent.Mode, send func(any), emit func(agent.Event)) *process {
	p := &process{
		translator: translator{emit: emit}, send: send, configDir: configDir, bypassable: mode == agent.ModeFull,
		asks: map[string]request{},
	}
	send(controlRequest("initialize", object{"subtype": "initialize", "hooks": planGuard()}))
	p.setMode(mode)
	return p
}

func (p *process) input(input agent.Input) {
	switch {
	case input.Message != nil:
		p.held = append(p.held, *input.Message)
		p.deliver()
	case input.Answer != nil:
		p.answer(*input.Answer)
	case input.Model != "":
		p.send(controlRequest(rand.Text(), object{"subtype": "set_model", "model": input.Model}))
	case input.Mode != "":
		p.setMode(input.Mode)
		if p.mode == agent.ModeFull && !p.bypassable {
			p.native = nativeModes[agent.ModeEdits] // and the hub approves the rest
		}
		p.send(controlRequest(rand.Text(), object{"subtype": "set_permission_mode", "mode": p.native}))
	}
}

func (p *process) deliver() {
	for len(p.held) > 0 && !(p.busy && p.held[0].IsCommand()) {
		message := p.held[0]
		p.held = p.held[1:]
		p.send(object{"type": "user", "uuid": message.UUID(), "message": object{"role": "user", "content": message.Text}})
		p.out = append(p.out, &sent{Message: message, isStarted: !p.busy})
		if !p.busy {
			p.busy, p.prompt = true, message
		}
	}
}

// settle says what has become of the messages that match.
func (p *process) settle(fate agent.Kind, match func(*sent) bool) {
	p.out = slices.DeleteFunc(p.out, func(message *sent) bool {
		if match(message) {
			p.emit(agent.Event{Kind: fate, ID: message.ID})
		}
		return match(message)
	})
}

func isStarted(message *sent) bool { return message.isStarted }

// line handles one line of output, and reports whether the process has nothing left to do.
func (p *process) line(line string) (over bool) {
	if !gjson.Valid(line) {
		p.emit(agent.NotUnderstood(line))
		return false
	}
	frame := gjson.Parse(line)
	switch frame.Get("type").Str {
	case "control_request":
		p.request(frame)
	case "control_cancel_request":
		p.withdraw(frame.Get("request_id").Str)
	case "control_response":
		p.response(frame.Get("response"))
	case "result":
		if slices.ContainsFunc(p.out, isStarted) && frame.Get("origin.kind").Str == "task-notification" {
			return false // a resumed session first deals with the tasks that its last process left
		}
		p.settle(agent.Taken, isStarted) // not every command is echoed
		p.carryOver(frame.Get("result").Str)
		p.reportContext(frame.Get("modelUsage"))
		return p.finish(readResult(frame))
	default:
		p.track(frame)
		p.frame(frame)
		if agent.Schedules(frame.Get(`message.content.#(type=="tool_use").name`).Str) {
			p.emit(agent.NotScheduled)
		}
	}
	return false
}

func (p *process) response(reply gjson.Result) {
	if reply.Get("request_id").Str == p.unapplied {
		p.applied()
	}
	if failure := reply.Get("error"); failure.Exists() {
		p.emit(agent.Event{Kind: agent.Notice, Text: failure.String(), Failed: true})
	} else if reply.Get("request_id").Str == "initialize" {
		p.emit(agent.Event{Kind: agent.CatalogIs, Catalog: readCatalog(reply.Get("response"))})
	}
}

// track follows the state that the conversation's frames reveal.
func (p *process) track(frame gjson.Result) {
	p.settle(agent.Taken, func(message *sent) bool { return message.UUID() == frame.Get("uuid").Str })
	for _, message := range p.out {
		if frame.Get("state").Str == "started" && message.UUID() == frame.Get("command_uuid").Str {
			message.isStarted = true
		}
	}
	if frame.Get("state").Str == "completed" { // with no echo, so a hook has blocked that steer
		p.settle(agent.Returned, func(message *sent) bool { return message.UUID() == frame.Get("command_uuid").Str })
	}
	// A hook's verdict names no message. One on a task's report is a "notice".
	if frame.Get("prompt_submit_outcome.kind").Str == "blocked_by_hook" && frame.Get("level").Str != "notice" {
		p.settle(agent.Returned, isStarted)
	}
	if reading, ok := transcript.ReadContext([]byte(frame.Raw)); ok {
		reading.Model = cmp.Or(reading.Model, p.context.Model)
		p.context = reading
	}
	switch frame.Get("subtype").Str {
	case "init":
		p.busy = true
		p.emit(agent.Event{Kind: agent.Working})
		if id := frame.Get("session_id").Str; id != "" {
			p.emit(agent.Event{Kind: agent.SessionIs, ID: id})
		}
	case "session_title_changed": // each process also repeats the old name, which would undo one given in the hub
		if name, typed := p.prompt.Command(); name == "/rename" { // with no name after it, a model makes one
			title := frame.Get("title").Str
			p.emit(agent.Event{Kind: agent.TitleIs, Text: title, Typed: agent.Headline(title) == agent.Headline(typed)})
		}
	case "background_tasks_changed":
		p.background = len(frame.Get("tasks").Array())
	case "task_notification":
		if p.background > 0 { // otherwise the tool's result follows
			p.notice(frame.Get("summary").Str)
		}
	case "status":
		p.modeIs(frame.Get("permissionMode").Str)
	}
}

func (p *process) reportContext(byModel gjson.Result) {
	if p.context.Compacted { // unknown until the next call
		p.emit(agent.Event{Kind: agent.ContextIs})
		return
	}
	for model, usage := range byModel.Map() {
		name, _, _ := strings.Cut(model, "[") // as in "[1m]"
		if size := usage.Get("contextWindow").Int(); name == p.context.Model && size > 0 {
			p.emit(agent.Event{Kind: agent.ContextIs, Context: agent.Context{Used: p.context.Context, Size: size}})
		}
	}
}

func (p *process) modeIs(native string) {
	for mode, name := range nativeModes {
		if name == native && native != p.native {
			p.setMode(mode)
			p.emit(agent.Event{Kind: agent.ModeIs, Mode: mode})
		}
	}
}

func (p *process) finish(end agent.Event) (over bool) {
	if len(p.out) > 0 { // they came too late for this result, and start the next
		if end.Outcome == agent.Failed {
			p.emit(agent.Event{Kind: agent.Notice, Text: end.Text, Failed: true})
		}
		return false
	}
	p.busy = false
	if p.background > 0 {
		p.emit(agent.Event{Kind: agent.Background})
	}
	p.emit(end)
	if end.Outcome == agent.Failed {
		p.held = nil
	}
	p.deliver()
	return !p.busy && p.background == 0
}
