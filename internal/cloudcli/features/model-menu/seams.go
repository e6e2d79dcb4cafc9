// Package modelmenu gives CloudCLI's server the menu and the pins of cloudcli-models.
package modelmenu

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature changes the catalog as it is served, and each turn's options as they go to the SDK.
var Feature = bundle.Feature{
	ID: "model-menu", Group: "appearance",
	Seams: []bundle.Seam{{
		File:  shared.Modules + "providers/list/claude/claude-models.provider.js",
		Wraps: []bundle.Wrap{{Function: "ClaudeProviderModels.getSupportedModels", Hook: "catalog"}},
	}, {
		File:  shared.ClaudeRuntime,
		Wraps: []bundle.Wrap{{Function: "mapCliOptionsToSDK", Hook: "turnOptions"}},
	}},
}
