// Package keys makes a key or a click do the one thing that was meant.
package keys

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature covers Esc, sending twice, and the composer's menus, in every provider's chats.
var Feature = bundle.Feature{
	ID: "keys", Group: "chat",
	Seams: []bundle.Seam{{File: bundle.Entry, Edits: []anchor.Edit{
		{
			Match:   `.repeat||«event».defaultPrevented||⟦(«event».preventDefault(),«stop»())⟧`,
			Replace: `«kit».around("stopKey",()=>(«event».preventDefault(),«stop»()))(«event»)`,
		},
		{
			Near:   "dependency:",
			Match:  `if(«key».key==="Escape"){⟦⟧«key».preventDefault()`,
			Before: `if(«kit».closesSomethingElse(!1,«key»))return;`,
		},
	}}, {File: bundle.Entry, Edits: []anchor.Edit{
		shared.ComposerProps(`sendByCtrlEnter:«byCtrl»,`),
		{
			Match:  `.useCallback(⟦async(«event»,«_»)=>{«event».preventDefault();«…»}⟧,[`,
			Near:   "Queued file upload failed:",
			Before: `«kit».around("submit",`, After: `,()=>({chat:«selected»?.id||«current»}))`,
		},
		{Match: `handleCommandMenuKeyDown:«_»}=⟦«_»({«…»input:«draft»,«…»})⟧`, Before: `«kit».commandMenu(`, After: `,«byCtrl»,«draft»)`},
		{Match: `handleFileMentionsKeyDown:«_»}=⟦«_»(«…»)⟧`, Before: `«kit».fileMenu(`, After: `)`},
	}}},
}
