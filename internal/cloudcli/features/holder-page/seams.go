// Package holderpage shows who else has a chat open, follows what they do, and takes the chat over.
package holderpage

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature has a notice above the composer, and a mark beside the chat in the sidebar.
var Feature = bundle.Feature{
	ID: "holder-page", Group: "chat",
	Seams: []bundle.Seam{shared.SignedInRoutes, shared.Database, watcher, openChat, notice, mark},
}

var watcher = bundle.Seam{File: shared.Modules + "providers/services/sessions-watcher.service.js", Edits: []anchor.Edit{
	{Match: `async function onUpdate(«…») {«…»}`, After: ` «kit».connect({ onUpdate });`},
}}

var openChat = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	shared.ComposerProps(`sendMessage:«_»,`),
	shared.ComposerReact,
	{
		Match:  `⟦⟧return{input:«_»,setInput:`,
		Before: `«react».useEffect(()=>{«kit».show(«selected»?.id||«current»)});`,
	},
}}

var notice = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	shared.ComposerReact,
	{Match: `«_».jsx(«_»,{pendingPermissionRequests:«_»,handlePermissionDecision:«_»,handleGrantToolPermission:«_»})})`, After: `,«kit».notice(null,«react»)`},
}}

var mark = bundle.Seam{File: bundle.Entry, Versions: shared.HasSessionMenu, Edits: []anchor.Edit{
	shared.ComposerReact,
	shared.SessionMenuProps,
	{Match: `«_».jsx(«_»,{label:"Session options",«…»})`, Before: `«kit».mark(`, After: `,«session»,«react»)`},
}}
