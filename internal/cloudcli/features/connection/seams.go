// Package connection says when the page has lost the server, and replaces a socket that has died without closing.
package connection

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

const reconnected = `{kind:"websocket_reconnected"`

// Feature is needed because upstream trusts a socket until it closes, and shows nothing when it has.
var Feature = bundle.Feature{
	ID: "connection", Group: "chat",
	Seams: []bundle.Seam{shared.OnRequest("admit"), {File: bundle.Entry, Edits: []anchor.Edit{
		{Near: reconnected, Match: `new WebSocket(«_»)`, Before: `«kit».watch(`, After: `)`},
		{Near: reconnected, Match: `setTimeout(()=>{«…»},⟦«…»⟧)`, Before: `«kit».retryDelay(`, After: `)`},
	}}},
}
