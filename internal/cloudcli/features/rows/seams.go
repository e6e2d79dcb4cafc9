// Package rows lets other features draw their own rows in the chat.
package rows

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature carries a message's "kit" field through the row mapper, which copies
// only the fields that it knows, and hands the row to whoever draws that type.
var Feature = bundle.Feature{
	ID: "rows", Group: "history",
	Seams: []bundle.Seam{{File: bundle.Entry, Edits: []anchor.Edit{
		{Match: `isLocalCommandStdout:«source».isLocalCommandStdout,⟦⟧`, After: `...«kit».fields({},«source»),`},
		{Match: `«react».useMemo(()=>new Date(«row».timestamp).toLocaleTimeString()`, Near: "chat-message "},
		{Match: `«jsx».jsx(«Markdown»,{breaks:!0,className:"prose prose-sm max-w-none font-serif dark:prose-invert"`},
		{
			Match:  `"data-message-timestamp":«row».timestamp«…»,children:⟦«row».type==="user"«…»⟧})`,
			Before: `«kit».draw(`,
			After:  `,«row»,{React:«react»,Markdown:«Markdown»})`,
		},
	}}},
}
