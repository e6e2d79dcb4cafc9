// Package offlinecontrols delivers a Stop that was pressed with no connection, and keeps a prompt on show until its answer has arrived.
package offlinecontrols

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because upstream drops what it cannot send, and takes the prompt away all the same.
var Feature = bundle.Feature{
	ID: "offline-controls", Group: "chat",
	Needs: []string{"turns", "connection"},
	Seams: []bundle.Seam{shared.OnRequest("admit"), {File: bundle.Entry, Edits: []anchor.Edit{
		{Match: `⟦⟧«socket»&&«socket».readyState===WebSocket.OPEN?«socket».send(JSON.stringify(«frame»))`, Before: `«kit».onSend(«frame»),`},
		{
			Near:   `type:"chat.permission-response"`,
			Match:  `⟦«_»⟧(«all»=>«all».filter(«one»=>!«_».includes(«one».requestId)))`,
			Before: `«kit».onceAnswered(`, After: `)`,
		},
	}}},
}
