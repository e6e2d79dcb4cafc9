// Package stream shows Claude's replies as they are written.
package stream

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature asks the SDK for partial messages and draws their text.
var Feature = bundle.Feature{
	ID:      "stream",
	Group:   "chat",
	Retired: []bundle.Marker{{File: shared.ClaudeRuntime, Text: "includePartialMessages"}},
	Seams: []bundle.Seam{
		{File: shared.ClaudeRuntime, Edits: []anchor.Edit{
			{Match: `function queryClaudeSDK(«_», «_» = {}, «writer», «_»)`},
			{Match: `const sdkOptions = ⟦mapCliOptionsToSDK(«…»)⟧;`, Before: `«kit».askForDeltas(`, After: `, «writer»)`},
		}},
		{File: shared.ClaudeSessions, Wraps: []bundle.Wrap{
			{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "unwrapDeltas", Uses: []string{"createNormalizedMessage"}},
		}},
		{File: shared.RunRegistry, Wraps: []bundle.Wrap{
			{Function: "decorateAndRecordEvent", Hook: "makeRoom", Uses: []string{"MAX_BUFFERED_EVENTS_PER_RUN"}},
		}},
		shared.OnFrame("onFrame"),
		{File: bundle.Entry, Versions: ">=1.37.3", Edits: []anchor.Edit{
			{Match: `{settled:«settled»,pending:«_»}=«react».useMemo(()=>«streaming»?`},
			{
				Match:  `,pending:""},[«…»]);return «_».jsxs("div",{className:«_»,children:[«settled»&&⟦«…»⟧,`,
				Before: `«kit».inPieces(`, After: `,«streaming»,«react»)`,
			},
		}},
	},
}
