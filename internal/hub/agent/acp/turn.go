package acp

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

type turn struct {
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

func newTurn(p *peer, config Config, mode agent.Mode) *turn {
	t := &turn{peer: p, config: config, updates: newTranslator(p.emit), mode: mode, asks: map[string]request{}}
	p.handle = t.serve
	return t
}

func (t *turn) modeParams(mode agent.Mode) object {
	return object{"sessionId": t.session, "modeId": t.config.Modes[mode].ID}
}

func (t *turn) modelParams(model string) object {
	return object{"sessionId": t.session, "configId": t.modelID, "value": model}
}

func (t *turn) promptParams(message agent.Message) object {
	return object{"sessionId": t.session, "prompt": []object{{"type": "text", "text": message.Text}}}
}

// serveUntil serves both sides until a time or, if that is nil, until the prompt's turn is over.
func (t *turn) serveUntil(ctx context.Context, c *connection, inputs <-chan agent.Input, until <-chan time.Time) error {
	for t.unguarded == nil && (until != nil || !t.over()) {
		select {
		case <-until:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case input := <-inputs:
			t.input(input)
		case line, open := <-c.cli.Lines:
			if !open {
				return c.cli.Failure()
			}
			t.line(line)
		}
	}
	return t.unguarded
}

// awaitContext allows for kimi, which reports the context's fill just after its response.
func (t *turn) awaitContext(ctx context.Context, c *connection) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for !t.measured {
		if c.serveOne(ctx) != nil {
			return
		}
	}
}

func (t *turn) over() bool { return t.end != nil && !t.lingers && !t.steering }

func (t *turn) input(input agent.Input) {
	switch {
	case input.Message != nil && !t.prompted:
		t.prompt(*input.Message)
	case input.Message != nil:
		t.held = append(t.held, *input.Message)
		t.push()
	case input.Answer != nil:
		t.answer(*input.Answer)
	case input.Model != "":
		t.request("session/set_config_option", t.modelParams(input.Model), t.reportReply)
	case input.Mode != "":
		if t.setMode(input.Mode); t.config.Modes[t.mode].ID != "" {
			t.changing++
			t.request("session/set_mode", t.modeParams(t.mode), func(_ gjson.Result, err error) {
				t.changing--
				t.reportFailure(err)
			})
		}
	}
}

func (t *turn) reportReply(_ gjson.Result, err error) { t.reportFailure(err) }

func (t *turn) reportFailure(err error) {
	if err != nil {
		t.emit(agent.Event{Kind: agent.Notice, Text: err.Error(), Failed: true})
	}
}

func (t *turn) prompt(message agent.Message) {
	t.prompted, t.command, t.usedTools, t.refused, t.end = true, message.IsCommand(), false, false, nil
	t.emit(agent.Event{Kind: agent.Taken, ID: message.ID})
	t.request("session/prompt", t.promptParams(message), func(result gjson.Result, err error) {
		t.end = &agent.Event{Kind: agent.End, Outcome: agent.Done}
		if err != nil {
			t.end.Outcome, t.end.Text, t.lingers = agent.Failed, err.Error(), false
		} else if reason := result.Get("stopReason").Str; reason != "end_turn" {
			t.end.Outcome, t.end.Text = agent.Failed, "The agent stopped: "+reason
		} else if t.command && t.config.AfterCommand != nil {
			for _, event := range t.config.AfterCommand(message.Command()) {
				t.cleared = t.cleared || event.Kind == agent.SessionIs
				t.emit(event)
			}
		}
	})
}

// push steers with the oldest held message, one at a time to keep their order.
// One that the agent turns down waits for the next turn.
func (t *turn) push() {
	if !t.pushes || t.steering || t.end != nil || len(t.held) == 0 || t.held[0].IsCommand() {
		return
	}
	t.steering = true
	t.request("_session/steering", t.promptParams(t.held[0]), func(result gjson.Result, _ error) {
		t.steering = false
		if result.Get("outcome").Str == "injected" {
			t.take()
			t.push()
		}
	})
}

func (t *turn) take() agent.Message {
	message := t.held[0]
	t.held = t.held[1:]
	t.emit(agent.Event{Kind: agent.Taken, ID: message.ID})
	return message
}

// drain answers qwen, which asks after each round of tools for what the user has said meanwhile.
// After a refusal it would only file that and end the turn, so the messages wait to begin the next.
func (t *turn) drain(id gjson.Result) {
	const mostAtOnce = 10 // qwen drops any more
	messages := []string{}
	for len(t.held) > 0 && !t.held[0].IsCommand() && !t.steering && !t.refused && len(messages) < mostAtOnce {
		messages = append(messages, t.take().Text)
	}
	t.refused = false
	t.respond(id, object{"messages": messages, "hasQueuedPrompt": false})
}

func (t *turn) serve(method string, frame gjson.Result) (understood bool) {
	id, params := frame.Get("id"), frame.Get("params")
	switch method {
	case "session/update":
		return t.update(params.Get("update"))
	case "session/request_permission":
		t.permission(id, params)
	case "elicitation/create":
		return t.form(id, params)
	case "terminal/create", "fs/read_text_file", "fs/write_text_file":
		if !t.config.Delegates {
			return false
		}
		t.delegated(method, id, params)
	case "craft/drainMidTurnQueue":
		t.drain(id)
	case "qwen/notify/session/mode-update", "qwen/notify/session/model-update", "qwen/notify/session/title-update":
	default:
		if t.monitor == nil || !t.monitor.Hear(method, params) {
			return false
		}
		if id.Exists() {
			t.respond(id, object{})
		}
	}
	return true
}

func (t *turn) update(update gjson.Result) (understood bool) {
	switch kind := update.Get("sessionUpdate").Str; {
	case !t.prompted && kind != "available_commands_update":
		return true // a replay, or the echo of a setting
	case kind == "tool_call":
		t.usedTools = true
	case kind == "usage_update":
		t.measured = true
	case kind == "current_mode_update" && t.changing == 0:
		t.modeIs(update.Get("currentModeId").Str)
	case kind == "agent_message_chunk" && t.command && t.config.Unfinished != "":
		if t.lingers {
			t.updates.message = "the first reply" // so that this one begins a block
		}
		t.lingers = strings.Contains(update.Get("content.text").Str, t.config.Unfinished)
	}
	t.revise(update)
	return t.updates.update(update)
}

// modeIs follows the agent into or out of plan mode. One that the hub has no name for becomes ask.
func (t *turn) modeIs(native string) {
	if native == t.config.Modes[t.mode].ID {
		return
	}
	if i := slices.IndexFunc(agent.Modes, func(m agent.Mode) bool { return t.config.Modes[m].ID == native }); i >= 0 {
		t.setMode(agent.Modes[i])
	} else {
		t.input(agent.Input{Mode: agent.ModeAsk})
	}
	t.emit(agent.Event{Kind: agent.ModeIs, Mode: t.mode})
}
