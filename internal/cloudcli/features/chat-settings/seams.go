// Package chatsettings makes mode, model, effort and tool lists the chat's own, so that no message changes them.
package chatsettings

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is the server's part. With stockPage, no tab can say that it has changed a mode, but by sending a message.
func Feature(stockPage bool) bundle.Feature {
	f := bundle.Feature{ID: "chat-settings", Group: "chat", Needs: []string{"turns"}, Seams: seams}
	if stockPage {
		f.Env = map[string]string{"CLOUDCLI_KIT_STOCK_PAGE": "1"}
	} else {
		f.Needs = append(f.Needs, "chat-settings-page")
	}
	return f
}

var seams = []bundle.Seam{
	shared.SignedInRoutes,
	{
		File: shared.ChatSocket,
		Edits: []anchor.Edit{
			{Match: `⟦⟧connectedClients.add(`, Before: `«kit».connectTabs(connectedClients); `},
			{Match: `.setSessionModel(«_», «session»,`},
			{Match: `const «run» = chatRunRegistry.startRun(`},
			{Match: `const clientOptions = ⟦(«…»)⟧;`, Before: `«kit».sent(`, After: `, «session», «run»)`},
			{Match: `await handleChatSend(«_», «_», «data», «_»)`},
			{Match: `switch (messageType) {⟦⟧`, After: ` case "kit.settings": return «kit».asked(«data»);`},
		},
	},
	{File: shared.Modules + "providers/provider.routes.js", Edits: []anchor.Edit{
		{Match: `.setSessionModel(«_», «session», ⟦«…»⟧)`, Before: `«kit».picked(`, After: `, "model", «session»)`},
		{Match: `.setSessionEffort(«_», «session», ⟦«…»⟧)`, Before: `«kit».picked(`, After: `, "effort", «session»)`},
	}},
	{File: shared.ClaudeRuntime, Wraps: []bundle.Wrap{
		{Function: "resolveToolApproval", Hook: "answered", Uses: []string{"pendingToolApprovals"}},
	}},
}
