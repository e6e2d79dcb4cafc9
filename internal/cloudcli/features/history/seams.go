// Package history shows what was said, in the chat and in search: none of the CLI's bookkeeping, and every steer.
package history

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because upstream takes any row with a message for something said, whatever its type.
var Feature = bundle.Feature{
	ID: "history", Group: "history",
	Seams: []bundle.Seam{{
		File: shared.ClaudeSessions,
		Edits: []anchor.Edit{{
			Match:  `if («entry».sessionId === providerSessionId) { «_».push(⟦«entry»⟧)`,
			Before: `«kit».withoutBookkeeping(`, After: `)`,
		}, {
			Match:  `const sortedMessages = ⟦«_»⟧`,
			Before: `«kit».placeSteers(`, After: `)`,
		}},
		Wraps: []bundle.Wrap{{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "normalize"}},
	}, {
		File:  shared.Modules + "providers/services/session-conversations-search.service.js",
		Wraps: []bundle.Wrap{{Function: "extractClaudeSearchableMessage", Hook: "searchable"}},
	}},
}
