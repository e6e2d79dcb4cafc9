// Package modelcommand makes "/model X" and "/effort X" last beyond their own process.
package modelcommand

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because each turn is a new process, which is given the chat's model and effort.
var Feature = bundle.Feature{
	ID: "model-command", Group: "commands",
	Needs: []string{"chat-settings"},
	Seams: []bundle.Seam{{File: shared.ClaudeRuntime, Edits: []anchor.Edit{shared.OnCLIFrame("live")}}},
}
