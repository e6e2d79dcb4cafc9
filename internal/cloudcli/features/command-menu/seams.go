// Package commandmenu adds Claude Code's own commands to the composer's menu.
package commandmenu

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature asks the installed CLI for its list.
var Feature = bundle.Feature{
	ID: "command-menu", Group: "commands",
	Seams: []bundle.Seam{{
		File: shared.ClaudeRuntime,
		Edits: []anchor.Edit{
			{Match: `import { resolveClaudeCodeExecutablePath }`},
			{
				Match: `import { query } from '@anthropic-ai/claude-agent-sdk';`,
				After: ` «kit».connect({ query, findCLI: resolveClaudeCodeExecutablePath });`,
			},
		},
	}, shared.SignedInRoutes, {
		File: bundle.Entry,
		Edits: []anchor.Edit{
			{Match: `({selectedProject:«_»,provider:«provider»,input:«_»,setInput:«_»,textareaRef:«_»,onExecuteCommand:«_»}){`},
			{
				Match:  `=⟦[...(«_».builtIn||[])«…»]⟧`,
				Before: `await «kit».withCLICommands(`, After: `,«provider»)`,
			},
		},
	}},
}
