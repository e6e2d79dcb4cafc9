// Package sendkey makes Enter a newline, and Cmd/Ctrl+Enter the key that sends.
package sendkey

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature changes only the default of upstream's own setting, so a stored choice wins.
var Feature = bundle.Feature{
	ID: "send-key", Group: "appearance",
	Seams: []bundle.Seam{{
		File:  bundle.Entry,
		Edits: []anchor.Edit{{Match: `sendByCtrlEnter:⟦!1⟧`, Replace: `!0`}},
	}},
}
