// Package branches makes history the conversation that the model is given, and says what a fork has cost.
package branches

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is needed because upstream takes any two prompts with one parent for an edit, hides the first, and shows all else.
var Feature = bundle.Feature{
	ID: "branches", Group: "history",
	Seams: []bundle.Seam{shared.Database, {
		File:  shared.ClaudeRuntime,
		Edits: []anchor.Edit{{Match: `function isClaudeSDKSessionActive(«…») {«…»}`, After: ` «kit».connect({ isClaudeSDKSessionActive });`}},
	}, {
		File: shared.ClaudeSessions, Versions: ">=1.37.3",
		Wraps: []bundle.Wrap{{Function: "dropSupersededPromptBranches", Hook: "insteadOfUpstream"}},
		Edits: []anchor.Edit{{Match: `= ⟦⟧dropSupersededPromptBranches(await`, Before: `await `}},
	}, {
		File: shared.ClaudeSessions, Versions: "<1.37.3",
		Edits: []anchor.Edit{{Match: `const sortedMessages = ⟦«_»⟧`, Before: `(await «kit».select(`, After: `))`}},
	}, {
		File: shared.SessionService, Versions: ">=1.37.3", // earlier ones have no cache
		Edits: []anchor.Edit{{Match: `.getFullHistory(⟦{«…»}⟧)`, Before: `await «kit».cacheByHolder(`, After: `, providerSessionId)`}},
	}, {
		File:  shared.ClaudeSessions,
		Wraps: []bundle.Wrap{{Function: "ClaudeSessionsProvider.normalizeMessage", Hook: "normalize"}},
	}},
}
