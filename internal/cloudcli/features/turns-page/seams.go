// Package turnspage draws waits and returned messages, and puts those messages back into the composer.
package turnspage

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is all in the browser. Without it the same rows read as plain sentences.
var Feature = bundle.Feature{
	ID: "turns-page", Group: "chat",
	Needs: []string{"rows", "turns", "returned-messages"},
	Seams: []bundle.Seam{shared.OnFrame("onFrame"), composer, shared.OnSend("onSend"), unsent},
}

// The effect runs after every render, so the hook always holds the composer of the session on show.
var composer = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	shared.ComposerProps(`sendMessage:«send»,`),
	shared.ComposerReact,
	{
		Match: `⟦⟧return{input:«_»,setInput:«setInput»,«…»setAttachedFiles:«setFiles»,`,
		Before: `«react».useEffect(()=>{«kit».onComposer({sessionId:«selected»?.id||«current»,` +
			`provider:«provider»,setInput:«setInput»,setFiles:«setFiles»,send:«send»})});`,
	},
	{Match: `return⟦{input:«_»,setInput:«…»}⟧`, Before: ` «kit».onComposerState(`, After: `)`},
}}

var unsent = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	{Match: `.send(JSON.stringify(«frame»)):⟦console.warn("WebSocket not connected")⟧`, Before: `(«kit».onUnsent(«frame»),`, After: `)`},
}}
