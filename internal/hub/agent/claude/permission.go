package claude

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A request is a can_use_tool that waits for the user.
type request struct {
	ask    *agent.Ask
	input  gjson.Result
	grants map[string]any // the permission update that goes with an option
}

// planGuard has the CLI consult the hub before every write and command. A
// permission prompt would not do: the user's allow rules skip it.
func planGuard() object {
	matcher := strings.Join(append(slices.Sorted(maps.Keys(actions)), "Agent", "Skill"), "|")
	return object{"PreToolUse": []object{{"matcher": matcher, "hookCallbackIds": []string{"plan-guard"}}}}
}

// setMode also guards the !`commands` in a skill's text, which no hook sees.
func (p *process) setMode(mode agent.Mode) {
	was := p.mode.Forbids(agent.Execute)
	p.mode, p.native = mode, nativeModes[mode]
	if forbids := mode.Forbids(agent.Execute); forbids != was {
		var disabled any // null leaves it to the user's settings
		if forbids {
			disabled = true
		}
		p.unapplied = rand.Text()
		p.send(controlRequest(p.unapplied, object{"subtype": "apply_flag_settings", "settings": object{"disableSkillShellExecution": disabled}}))
	}
}

// applied lets the tools go on that have waited for setMode's setting.
func (p *process) applied() {
	waiting := p.waiting
	p.unapplied, p.waiting = "", nil
	for _, frame := range waiting {
		p.request(frame)
	}
}

// forbidden lets through the one write that planning needs: the plan itself.
func (p *process) forbidden(name string, input gjson.Result) bool {
	if name == "Agent" && input.Get("isolation").Str == "worktree" {
		return p.mode.Forbids(agent.Edit)
	}
	path := input.Get("file_path").Str
	isPlan := actions[name] == agent.Edit && filepath.Dir(path) == filepath.Join(p.configDir, "plans")
	return p.mode.Forbids(actions[name]) && !isPlan
}

func (p *process) reply(id string, response object) {
	p.send(object{"type": "control_response", "response": object{"subtype": "success", "request_id": id, "response": response}})
}

func (p *process) request(frame gjson.Result) {
	id, body := frame.Get("request_id").Str, frame.Get("request")
	switch body.Get("subtype").Str {
	case "hook_callback":
		if p.unapplied != "" {
			p.waiting = append(p.waiting, frame)
			return
		}
		verdict := object{}
		if p.forbidden(body.Get("input.tool_name").Str, body.Get("input.tool_input")) {
			verdict["hookSpecificOutput"] = object{
				"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": agent.PlanRefusal,
			}
		}
		p.reply(id, verdict)
	case "can_use_tool":
		r := readRequest(body)
		p.asks[id] = r
		tool := r.ask.Tool
		if tool != nil && (p.mode.Forbids(tool.Action) || p.mode == agent.ModeFull && !p.bypassable) {
			p.answer(agent.Answer{ID: id, Option: allow.ID}) // which refuses what the mode forbids
			return
		}
		p.emit(agent.Event{Kind: agent.Asked, ID: id, Ask: r.ask})
	default:
		p.emit(agent.NotUnderstood(frame.Raw))
		p.send(object{"type": "control_response", "response": object{"subtype": "error", "request_id": id, "error": "not supported"}})
	}
}

var allow = agent.Option{ID: "allow", Label: "Allow", Allows: true}

func modeGrant(mode agent.Mode) object {
	return object{"type": "setMode", "mode": nativeModes[mode], "destination": "session"}
}

func readRequest(body gjson.Result) request {
	name := body.Get("tool_name").Str
	r := request{ask: &agent.Ask{}, input: body.Get("input"), grants: map[string]any{}}
	offer := func(id, label string, grant any) {
		r.ask.Options = append(r.ask.Options, agent.Option{ID: id, Label: label, Allows: true})
		r.grants[id] = grant
	}
	refusal := "Deny"
	switch name {
	case "AskUserQuestion":
		r.ask.Title, r.ask.Questions = agent.QuestionTitle, agent.ReadQuestions(r.input.Get("questions"))
		offer(allow.ID, "Answer", nil)
		refusal = "Skip"
	case "ExitPlanMode":
		r.ask.Title, r.ask.Plan = agent.PlanTitle, cmp.Or(r.input.Get("plan").Str, "*No plan was written.*")
		offer(allow.ID, "Approve, ask before edits", modeGrant(agent.ModeAsk))
		offer("edits", "Approve, allow edits", modeGrant(agent.ModeEdits))
		refusal = "Keep planning"
	default:
		r.ask = agent.Call{Name: name, Action: cmp.Or(actions[name], agent.Other), Arguments: []gjson.Result{r.input}}.Approval(nil)
		if path := body.Get("blocked_path").Str; path != "" { // a full one, where the command's own depends on an earlier cd
			r.ask.Details = append(r.ask.Details, agent.Detail{Label: "needs access to", Text: path})
		}
		offer(allow.ID, allow.Label, nil)
		for i, suggestion := range body.Get("permission_suggestions").Array() {
			if label := suggestionLabel(suggestion, r.ask.Tool.Action); label != "" {
				offer(fmt.Sprint("suggestion", i), label, json.RawMessage(suggestion.Raw))
			}
		}
	}
	r.ask.Options = append(r.ask.Options, agent.Option{ID: "deny", Label: refusal})
	return r
}

// suggestionLabel is "" for a grant that would not outlast this turn's process.
func suggestionLabel(suggestion gjson.Result, action agent.Action) string {
	if suggestion.Get("mode").Str == nativeModes[agent.ModeEdits] && action == agent.Edit {
		return "Allow all edits"
	}
	if suggestion.Get("type").Str != "addRules" || suggestion.Get("destination").Str != "localSettings" {
		return ""
	}
	var rules []string
	for _, rule := range suggestion.Get("rules").Array() {
		rules = append(rules, cmp.Or(rule.Get("ruleContent").Str, rule.Get("toolName").Str))
	}
	return "Always allow here: " + strings.Join(rules, ", ")
}

func (p *process) answer(answer agent.Answer) {
	r, ok := p.asks[answer.ID]
	if !ok {
		return
	}
	delete(p.asks, answer.ID)
	switch option := r.ask.Option(answer.Option); {
	case r.ask.Tool != nil && p.forbidden(r.ask.Tool.Name, r.input):
		p.reply(answer.ID, object{"behavior": "deny", "message": agent.PlanRefusal})
	case !option.Allows:
		p.reply(answer.ID, object{"behavior": "deny", "message": "The user chose: " + option.Label + "."})
	default:
		p.reply(answer.ID, r.approval(answer))
	}
}

func (r request) approval(answer agent.Answer) object {
	input := object{}
	for key, value := range r.input.Map() {
		input[key] = json.RawMessage(value.Raw)
	}
	if len(r.ask.Questions) > 0 {
		answers := object{}
		for i, question := range r.ask.Questions {
			answers[question.Text] = strings.Join(answer.Replies[i], ", ")
		}
		input["answers"] = answers
	}
	response := object{"behavior": "allow", "updatedInput": input}
	if grant := r.grants[answer.Option]; grant != nil {
		response["updatedPermissions"] = []any{grant}
	}
	return response
}

func (p *process) withdraw(id string) {
	if _, ok := p.asks[id]; ok {
		delete(p.asks, id)
		p.emit(agent.Event{Kind: agent.Answered, ID: id, Text: "Withdrawn"})
	}
}
