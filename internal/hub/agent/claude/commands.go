package claude

import (
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// carryOver keeps what a slash command has set "for this session only", by
// which Claude Code means its process. The next turn has another.
func (p *process) carryOver(reply string) {
	name, arguments := p.prompt.Command()
	p.prompt = agent.Message{}
	switch {
	case name == "/model" && strings.HasPrefix(reply, "Set model to"):
		p.emit(agent.Event{Kind: agent.ModelIs, Text: arguments})
	case name == "/effort" && strings.HasPrefix(reply, "Set effort level to"):
		p.emit(agent.Event{Kind: agent.EffortIs, Text: strings.ToLower(arguments)})
	case name == "/effort" && strings.HasPrefix(reply, "Effort level set to auto"):
		p.emit(agent.Event{Kind: agent.EffortIs})
	case name != "" && strings.Contains(reply, "(this session only)"):
		p.emit(agent.Event{Kind: agent.Notice, Failed: true, Text: "The hub starts claude afresh for each turn, so this setting will not last."})
	}
}
