package acp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// An Informer is a Monitor that can find the arguments of a call that the agent has not announced.
type Informer interface {
	Arguments(callID string) gjson.Result
}

// A request is a call from the agent that waits for the user.
type request struct {
	ask     *agent.Ask
	respond func(agent.Answer)
	callID  string
	revise  func(input gjson.Result) *agent.Ask // nil but for an approval
}

func (p *process) ask(id gjson.Result, r request) {
	p.asks[id.Raw] = r
	p.emit(agent.Event{Kind: agent.Asked, ID: id.Raw, Ask: r.ask})
}

func (p *process) answer(answer agent.Answer) {
	if r, ok := p.asks[answer.ID]; ok {
		delete(p.asks, answer.ID)
		r.respond(answer)
	}
}

// revise shows the arguments that come after their request, as OpenCode's can.
func (p *process) revise(update gjson.Result) {
	input := rawInput(update)
	for id, r := range p.asks {
		if r.revise != nil && r.callID == update.Get("toolCallId").Str && input.Exists() {
			p.emit(agent.Event{Kind: agent.Revised, ID: id, Ask: r.revise(input)})
		}
	}
}

// askedCall joins a request's toolCall to what was announced, whose arguments it keeps.
func (p *process) askedCall(id string, asked gjson.Result) toolCall {
	call := p.updates.calls[id]
	if call == nil {
		call = newToolCall(asked)
		if informer, ok := p.monitor.(Informer); ok {
			call.input = informer.Arguments(id) // and the call is not kept: another sub-agent may use its id
		} else {
			p.updates.calls[id] = call
		}
	}
	announced := call.input
	call.merge(asked)
	p.updates.show(id, call)
	joined := *call
	if announced.Exists() {
		joined.input = announced
	}
	return joined
}

func (p *process) permission(id, params gjson.Result) {
	asked := params.Get("toolCall")
	r := request{callID: asked.Get("toolCallId").Str}
	call := p.askedCall(r.callID, asked)

	options := p.readOptions(params.Get("options"))
	ask := &agent.Ask{Options: options}
	switch questions := asked.Get("_meta.qwenQuestions"); {
	case questions.IsArray():
		ask.Title, ask.Questions = agent.QuestionTitle, agent.ReadQuestions(questions)
	case call.kind == "switch_mode" || call.name == "ExitPlanMode":
		ask.Title, ask.Plan = agent.PlanTitle, readPlan(asked)
	default:
		ask = call.approval(rawInput(asked), options)
		r.revise = func(input gjson.Result) *agent.Ask {
			call.input = input
			return call.approval(rawInput(asked), options)
		}
	}
	forbidden := func() bool { return ask.Tool != nil && p.mode.Forbids(ask.Tool.Action) }
	r.ask = ask
	r.respond = func(answer agent.Answer) {
		if forbidden() { // checked now, as the mode can change while the request waits
			answer.Option = params.Get(`options.#(kind=="reject_once").optionId`).Str
			p.emit(agent.Event{Kind: agent.Notice, Text: agent.PlanRefusal})
		}
		p.refused = p.refused || !ask.Option(answer.Option).Allows
		p.respond(id, outcome(ask, answer))
	}
	if forbidden() {
		r.respond(agent.Answer{})
		return
	}
	p.ask(id, r)
}

// readOptions puts the narrowest approval first, where the page stresses it.
func (p *process) readOptions(list gjson.Result) []agent.Option {
	order := []string{"allow_once", "allow_always", "reject_once", "reject_always"}
	offered := list.Array()
	slices.SortStableFunc(offered, func(a, b gjson.Result) int {
		return slices.Index(order, a.Get("kind").Str) - slices.Index(order, b.Get("kind").Str)
	})
	options := []agent.Option{}
	for _, option := range offered {
		if kind := option.Get("kind").Str; kind != "allow_always" || !p.config.OnceOnly {
			label := strings.TrimSuffix(option.Get("name").Str, " (esc)")
			options = append(options, agent.Option{ID: option.Get("optionId").Str, Label: label, Allows: strings.HasPrefix(kind, "allow")})
		}
	}
	return options
}

func readPlan(call gjson.Result) string {
	plan := cmp.Or(call.Get("rawInput.plan").Str, call.Get("content.0.content.text").Str, call.Get("title").Str)
	if strings.HasPrefix(plan, "Plan saved to: ") {
		_, plan, _ = strings.Cut(plan, "\n\n")
	}
	return plan
}

func outcome(ask *agent.Ask, answer agent.Answer) object {
	if answer.Option == "" {
		return object{"outcome": object{"outcome": "cancelled"}}
	}
	result := object{"outcome": object{"outcome": "selected", "optionId": answer.Option}}
	if len(ask.Questions) > 0 && ask.Option(answer.Option).Allows {
		answers := object{}
		for i, replies := range answer.Replies {
			answers[strconv.Itoa(i)] = strings.Join(replies, ", ")
		}
		result["answers"] = answers
	}
	return result
}

// form serves elicitation/create, whose fields must be strings or lists of them.
func (p *process) form(id, params gjson.Result) (understood bool) {
	ask := &agent.Ask{Title: agent.QuestionTitle, Options: []agent.Option{
		{ID: "accept", Label: "Answer", Allows: true},
		{ID: "decline", Label: "Skip"},
	}}
	var keys []string
	for key, field := range params.Get("requestedSchema.properties").ForEach {
		kind := field.Get("type").Str
		if kind != "string" && kind != "array" {
			return false
		}
		keys = append(keys, key.Str)
		ask.Questions = append(ask.Questions, readField(key.Str, field))
	}
	if len(keys) == 0 {
		return false
	}
	// kimi's fields carry only a heading, and its message has one question to a line.
	if lines := strings.Split(params.Get("message").Str, "\n"); len(lines) == len(keys) {
		for i, line := range lines {
			ask.Questions[i].Text = cmp.Or(line, ask.Questions[i].Text)
		}
	} else {
		ask.Details = []agent.Detail{{Text: params.Get("message").Str}}
	}
	p.ask(id, request{ask: ask, respond: func(answer agent.Answer) {
		result := object{"action": answer.Option}
		if ask.Option(answer.Option).Allows {
			content := object{}
			for i, key := range keys {
				if content[key] = answer.Replies[i]; !ask.Questions[i].Multi {
					content[key] = answer.Replies[i][0]
				}
			}
			result["content"] = content
		}
		p.respond(id, result)
	}})
	return true
}

func readField(key string, field gjson.Result) agent.Question {
	question := agent.Question{Text: cmp.Or(field.Get("title").Str, key), Multi: field.Get("type").Str == "array"}
	if question.Multi {
		field = field.Get("items")
	}
	for _, list := range []string{"oneOf", "anyOf"} {
		question.Choices = append(question.Choices, agent.ReadChoices(field.Get(list), "const", "title")...)
	}
	for _, value := range field.Get("enum").Array() {
		question.Choices = append(question.Choices, agent.Choice{ID: value.Str, Label: value.Str})
	}
	question.Free = len(question.Choices) == 0
	return question
}
