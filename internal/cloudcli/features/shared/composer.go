package shared

import "github.com/cloudcli-kit/cloudcli-kit/anchor"

// ComposerProps binds «selected», «current» and «provider» among the props of the composer's hook, and the holes of a later prop.
func ComposerProps(later string) anchor.Edit {
	return anchor.Edit{Match: `selectedSession:«selected»,currentSessionId:«current»,provider:«provider»,permissionMode:«_»,cyclePermissionMode:«_»,resolvePermissionModeForProvider:«…»` + later}
}

// ComposerReact binds «react» in that hook.
var ComposerReact = anchor.Edit{Near: "Queued file upload failed:", Match: `«react».useCallback(async(«event»,«_»)=>{«event».preventDefault()`}
