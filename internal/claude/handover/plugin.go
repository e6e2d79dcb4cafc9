package handover

import (
	_ "embed"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/plugin"
)

//go:embed hooks/register.js
var script []byte

// Plugin is a mod. A settings hook could block a prompt too, but could not load the session again.
var Plugin = plugin.Plugin{
	Name:        "cloudcli-handover",
	Description: "Holds a prompt back while its session runs in CloudCLI, the hub or another terminal, and catches up afterwards",
	Script:      script,
}

// Files is the plugin, for a cloudcli-kit in binDir.
func Files(s *settings.Settings, binDir string) []part.File {
	return Plugin.Files(s, filepath.Join(binDir, "cloudcli-kit"))
}
