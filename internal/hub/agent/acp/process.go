package acp

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A process follows one running CLI, from the first message to the end of its last turn.
type process struct {
	*peer
	config   Config
	updates  *translator
	session  string
	modelID  string // of the config option
	mode     agent.Mode
	asks     map[string]request
	gate     Gate    // or nil
	monitor  Monitor // or nil
	ownTurns int     // those of the monitor's that have been ended

	unguarded error // why the process cannot be held to plan mode

	pushes   bool            // the agent takes _session/steering
	steering bool            // one such request is out
	held     []agent.Message // sent mid-turn, and not yet taken
	refused  bool            // a tool, since the last drain
	changing int             // changes of mode that are out

	command   bool // the prompt is a slash command
	lingers   bool // and its work goes on past the response
	cleared   bool // it has left this session
	prompted  bool
	usedTools bool
	measured  bool // the context's fill has been reported
	end       *agent.Event
}

func newProcess(to *peer, config Config, mode agent.Mode) *process {
	p := &process{peer: to, config: config, updates: newTranslator(to.emit), mode: mode, asks: map[string]request{}}
	to.handle = p.serve
	return p
}

func (p *process) modeParams(mode agent.Mode) object {
	return object{"sessionId": p.session, "modeId": p.config.Modes[mode].ID}
}

func (p *process) modelParams(model string) object {
	return object{"sessionId": p.session, "configId": p.modelID, "value": model}
}

func (p *process) promptParams(message agent.Message) object {
	return object{"sessionId": p.session, "prompt": []object{{"type": "text", "text": message.Text}}}
}

// serveUntil serves both sides until a time or, if that is nil, until the prompt's turn is over.
func (p *process) serveUntil(ctx context.Context, c *connection, inputs <-chan agent.Input, until <-chan time.Time) error {
	for p.unguarded == nil && (until != nil || !p.over()) {
		select {
		case <-until:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case input := <-inputs:
			p.input(input)
		case line, open := <-c.cli.Lines:
			if !open {
				return c.cli.Failure()
			}
			p.line(line)
		}
	}
	return p.unguarded
}

// awaitContext allows for kimi, which reports the context's fill just after its response.
func (p *process) awaitContext(ctx context.Context, c *connection) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for !p.measured {
		if c.serveOne(ctx) != nil {
			return
		}
	}
}

func (p *process) over() bool { return p.end != nil && !p.lingers && !p.steering }

func (p *process) input(input agent.Input) {
	switch {
	case input.Message != nil && !p.prompted:
		p.prompt(*input.Message)
	case input.Message != nil:
		p.held = append(p.held, *input.Message)
		p.push()
	case input.Answer != nil:
		p.answer(*input.Answer)
	case input.Model != "":
		p.request("session/set_config_option", p.modelParams(input.Model), p.reportReply)
	case input.Mode != "":
		if p.setMode(input.Mode); p.config.Modes[p.mode].ID != "" {
			p.changing++
			p.request("session/set_mode", p.modeParams(p.mode), func(_ gjson.Result, err error) {
				p.changing--
				p.reportFailure(err)
			})
		}
	}
}

func (p *process) reportReply(_ gjson.Result, err error) { p.reportFailure(err) }

func (p *process) reportFailure(err error) {
	if err != nil {
		p.emit(agent.Event{Kind: agent.Notice, Text: err.Error(), Failed: true})
	}
}

func (p *process) prompt(message agent.Message) {
	p.prompted, p.command, p.usedTools, p.refused, p.end = true, message.IsCommand(), false, false, nil
	p.emit(agent.Event{Kind: agent.Taken, ID: message.ID})
	p.request("session/prompt", p.promptParams(message), func(result gjson.Result, err error) {
		p.end = &agent.Event{Kind: agent.End, Outcome: agent.Done}
		if err != nil {
			p.end.Outcome, p.end.Text, p.lingers = agent.Failed, err.Error(), false
		} else if reason := result.Get("stopReason").Str; reason != "end_turn" {
			p.end.Outcome, p.end.Text = agent.Failed, "The agent stopped: "+reason
		} else if p.command && p.config.AfterCommand != nil {
			for _, event := range p.config.AfterCommand(message.Command()) {
				p.cleared = p.cleared || event.Kind == agent.SessionIs
				p.emit(event)
			}
		}
	})
}

// push steers with the oldest held message, one at a time to keep their order.
// One that the agent turns down waits for the next turn.
func (p *process) push() {
	if !p.pushes || p.steering || p.end != nil || len(p.held) == 0 || p.held[0].IsCommand() {
		return
	}
	p.steering = true
	p.request("_session/steering", p.promptParams(p.held[0]), func(result gjson.Result, _ error) {
		p.steering = false
		if result.Get("outcome").Str == "injected" {
			p.take()
			p.push()
		}
	})
}

func (p *process) take() agent.Message {
	message := p.held[0]
	p.held = p.held[1:]
	p.emit(agent.Event{Kind: agent.Taken, ID: message.ID})
	return message
}

// drain answers qwen, which asks after each round of tools for what the user has said meanwhile.
// After a refusal it would only file that and end the turn, so the messages wait to begin the next.
func (p *process) drain(id gjson.Result) {
	const mostAtOnce = 10 // qwen drops any more
	messages := []string{}
	for len(p.held) > 0 && !p.held[0].IsCommand() && !p.steering && !p.refused && len(messages) < mostAtOnce {
		messages = append(messages, p.take().Text)
	}
	p.refused = false
	p.respond(id, object{"messages": messages, "hasQueuedPrompt": false})
}

func (p *process) serve(method string, frame gjson.Result) (understood bool) {
	id, params := frame.Get("id"), frame.Get("params")
	switch method {
	case "session/update":
		return p.update(params.Get("update"))
	case "session/request_permission":
		p.permission(id, params)
	case "elicitation/create":
		return p.form(id, params)
	case "terminal/create", "fs/read_text_file", "fs/write_text_file":
		if !p.config.Delegates {
			return false
		}
		p.delegated(method, id, params)
	case "craft/drainMidTurnQueue":
		p.drain(id)
	case "qwen/notify/session/mode-update", "qwen/notify/session/model-update", "qwen/notify/session/title-update":
	default:
		if p.monitor == nil || !p.monitor.Hear(method, params) {
			return false
		}
		if id.Exists() {
			p.respond(id, object{})
		}
	}
	return true
}

func (p *process) update(update gjson.Result) (understood bool) {
	switch kind := update.Get("sessionUpdate").Str; {
	case !p.prompted && kind != "available_commands_update":
		return true // a replay, or the echo of a setting
	case kind == "tool_call":
		p.usedTools = true
	case kind == "usage_update":
		p.measured = true
	case kind == "current_mode_update" && p.changing == 0:
		p.modeIs(update.Get("currentModeId").Str)
	case kind == "agent_message_chunk" && p.command && p.config.Unfinished != "":
		if p.lingers {
			p.updates.message = "the first reply" // so that this one begins a block
		}
		p.lingers = strings.Contains(update.Get("content.text").Str, p.config.Unfinished)
	}
	p.revise(update)
	return p.updates.update(update)
}

// modeIs follows the agent into or out of plan mode. One that the hub has no name for becomes ask.
func (p *process) modeIs(native string) {
	if native == p.config.Modes[p.mode].ID {
		return
	}
	if i := slices.IndexFunc(agent.Modes, func(m agent.Mode) bool { return p.config.Modes[m].ID == native }); i >= 0 {
		p.setMode(agent.Modes[i])
	} else {
		p.input(agent.Input{Mode: agent.ModeAsk})
	}
	p.emit(agent.Event{Kind: agent.ModeIs, Mode: p.mode})
}
