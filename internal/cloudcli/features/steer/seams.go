// Package steer lets a message sent in the middle of a turn join that turn.
package steer

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature admits such messages and draws them; the state machine of turns delivers them.
var Feature = bundle.Feature{
	ID:    "steer",
	Group: "chat",
	Needs: []string{"turns", "turns-page"},
	Seams: []bundle.Seam{
		{File: shared.ChatSocket, Edits: []anchor.Edit{
			{Match: `const clientOptions = («data».options`},
			{Match: `⟦chatRunRegistry⟧.startRun({`, Before: `«kit».joinIfRunning(`, After: `, «data»)`},
		}},
		{File: bundle.Entry, Edits: []anchor.Edit{
			{Match: `provider:«provider»,permissionMode:«_»,cyclePermissionMode:«_»,resolvePermissionModeForProvider:«…»isLoading:«busy»,`},
			{Match: `return⟦{input:«_»,setInput:«…»}⟧`, Before: ` «kit».onComposer(`, After: `,«provider»)`},
			{Near: "Queued file upload failed:", Match: `return;if(⟦«busy»⟧){if(«_»){`, Before: `«kit».holdsBack(`, After: `)`},
			{Match: `«_»("input.hintText.queue",{«…»})`, Before: `«kit».hint(`, After: `)`},
			{Match: `«_»("input.queue.sendNext",{«…»})`, Before: `«kit».buttonLabel(`, After: `)`},
		}},
		shared.OnFrame("onFrame"),
	},
}
