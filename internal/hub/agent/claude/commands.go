package claude

import (
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// carryOver keeps what a slash command has set "for this session only", by
// which Claude Code means its process. The next turn has another.
func (t *turn) carryOver(reply string) {
	name, arguments := t.prompt.Command()
	t.prompt = agent.Message{}
	switch {
	case name == "/model" && strings.HasPrefix(reply, "Set model to"):
		t.emit(agent.Event{Kind: agent.ModelIs, Text: arguments})
	case name == "/effort" && strings.HasPrefix(reply, "Set effort level to"):
		t.emit(agent.Event{Kind: agent.EffortIs, Text: strings.ToLower(arguments)})
	case name == "/effort" && strings.HasPrefix(reply, "Effort level set to auto"):
		t.emit(agent.Event{Kind: agent.EffortIs})
	case name != "" && strings.Contains(reply, "(this session only)"):
		t.emit(agent.Event{Kind: agent.Notice, Failed: true, Text: "The hub starts claude afresh for each turn, so this setting will not last."})
	}
}
