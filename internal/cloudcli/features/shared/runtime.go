package shared

import "github.com/cloudcli-kit/cloudcli-kit/anchor"

// OnCLIFrame is an edit of [ClaudeRuntime] that shows each frame from the CLI to
// a server hook, as hook(messages, frame, {sessionId, writer}). The hook returns
// the messages to send for it. The id is CloudCLI's own, not the CLI's.
func OnCLIFrame(hook string) anchor.Edit {
	return anchor.Edit{
		In:     `function queryClaudeSDK(«_», «options» = {}, «writer», «context») {⟦«…»⟧}`,
		Match:  `= ⟦«context».normalizeMessage(«frame», «…»)⟧`,
		Before: `«kit».` + hook + `(`,
		After:  `, «frame», { sessionId: «options».sessionId, writer: «writer» })`,
	}
}
