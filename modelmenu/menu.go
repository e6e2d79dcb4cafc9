package modelmenu

import (
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/config"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

// An Entry is one alias in the menu.
type Entry struct {
	Value string `json:"value"` // the alias
	Label string `json:"label"`
	// Model is the id that the alias resolves to; empty when Claude Code has not said.
	Model  string `json:"model,omitempty"`
	Window int    `json:"window,omitempty"`
	// Description gives the model, its context, its purpose and its price.
	Description string `json:"description"`
	// Dropped is why the entry leaves the menu; empty when it stays.
	Dropped string `json:"dropped,omitempty"`
	// Send is the alias to pass in place of Value, whose own family is not served.
	Send string `json:"send,omitempty"`
}

type alias struct {
	value, label, purpose string
	// needs are the families without which the entry is pointless. The first runs the turn.
	needs []string
}

var aliases = []alias{
	{"default", "Default (recommended)", "Your account's default", nil},
	{"best", "Best available", "The most capable model you can use", []string{"fable"}},
	{"fable", "Fable", "For the hardest and longest tasks", []string{"fable"}},
	{"sonnet", "Sonnet", "Efficient for routine work", []string{"sonnet"}},
	{"sonnet[1m]", "Sonnet (1M context)", "Routine work in long sessions", []string{"sonnet"}},
	{"opus", "Opus", "For complex, everyday work", []string{"opus"}},
	{"opus[1m]", "Opus (1M context)", "Complex work in long sessions", []string{"opus"}},
	{"haiku", "Haiku", "Fastest, for quick answers", []string{"haiku"}},
	{"opusplan", "Opus Plan", "Plans with", []string{"sonnet", "opus"}},
}

// Menu lists every alias, those dropped too. resolved may be nil.
func (p Plan) Menu(resolved Aliases) []Entry {
	m := menu{Plan: p, resolved: resolved, pinned: map[string]string{}}
	for _, pin := range p.Pins() {
		m.pinned[pin.Family] = pin.Model
	}
	entries := make([]Entry, len(aliases))
	for i, a := range aliases {
		e := Entry{Value: a.value, Label: a.label, Dropped: m.whyDropped(a)}
		e.Model, e.Send = m.resolve(a)
		e.Window = p.window(e.Model)
		e.Description = m.describe(a, e)
		entries[i] = e
	}
	return entries
}

type menu struct {
	Plan
	resolved Aliases
	pinned   map[string]string // by family
}

func (m menu) resolve(a alias) (model, send string) {
	if a.value == "default" || a.value == "best" {
		return m.resolveFloating(a.value)
	}
	model = m.newestOf(a.needs[0])
	if _, long := models.CutLongContext(a.value); long && model != "" {
		plain, _ := models.CutLongContext(model)
		model = plain + "[1m]"
	}
	return model, ""
}

// resolveFloating resolves an alias whose family depends on the account.
func (m menu) resolveFloating(value string) (model, send string) {
	model = m.resolved[value]
	family := m.release(model).Family
	if model == "" {
		family = "opus"
	}
	if m.NoPins || family == "" || m.serves(family) {
		return model, ""
	}
	send = families[slices.IndexFunc(families, m.serves)]
	return m.newestOf(send), send
}

func (m menu) newestOf(family string) string {
	if id := m.pinned[family]; id != "" {
		return id
	}
	return m.resolved[family]
}

// serves trusts a pin that the user set, and any family until there is a list to say otherwise.
func (m menu) serves(family string) bool {
	return !m.ListKnown() || m.pinned[family] != "" || m.lists(family)
}

func (m menu) whyDropped(a alias) string {
	if m.Drop != nil {
		if slices.Contains(m.Drop, a.value) {
			return "dropped by choice"
		}
		return ""
	}
	for _, family := range a.needs {
		switch {
		case !m.serves(family):
			return "the gateway does not serve " + family
		case family == "fable" && m.BehindGateway && !m.ListKnown() && m.pinned[family] == "":
			return "the gateway's models are not known yet"
		}
	}
	return ""
}

// window is 0 when unknown.
func (p Plan) window(id string) int {
	tokens, _ := p.Table.Window(id)
	if config.IsOn(p.getenv("CLAUDE_CODE_DISABLE_1M_CONTEXT")) {
		return min(tokens, 200_000)
	}
	return tokens
}
