package shared

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// OnFrame shows each websocket frame to a browser hook before the chat acts on
// it, as hook(false, frame, sessionStore). The chat skips a frame for which it returns true.
func OnFrame(hook string) bundle.Seam {
	return bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
		{Match: `requestLatestMessages:«_»,sessionStore:«store»}){`},
		{
			Match:  `⟦⟧switch(«frame».kind){case"websocket_reconnected":`,
			Before: `if(«kit».` + hook + `(false,«frame»,«store»))return;`,
		},
	}}
}

// OnSend passes each frame that the page is about to send through a browser hook.
func OnSend(hook string) bundle.Seam {
	return bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
		{Match: `.send(JSON.stringify(⟦«_»⟧)):console.warn("WebSocket not connected")`, Before: `«kit».` + hook + `(`, After: `)`},
	}}
}

// OnRequest wraps the server's handling of every frame from a tab, as hook(next, socket, frame).
func OnRequest(hook string) bundle.Seam {
	return bundle.Seam{File: ChatSocket, Edits: []anchor.Edit{
		{Match: `await handleChatSend(«socket», «_», «data», «_»)`},
		{
			Match:  `switch (messageType) {«…»}`,
			Before: `await «kit».around("` + hook + `", async («socket», «data») => { `,
			After:  ` })(«socket», «data»);`,
		},
	}}
}
