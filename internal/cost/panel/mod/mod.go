// Package mod is the Claude Code plugin: the sidebar's script and the two hooks.
package mod

import (
	_ "embed"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/plugin"
)

//go:embed hooks/register.js
var script []byte

// Plugin has the name of its command.
var Plugin = plugin.Plugin{
	Name:        "cloudcli-panel",
	Description: "Live costs, context and subscription limits beside the session, and spending alerts",
	Script:      script,
	Hooks: map[string]plugin.Hook{
		"SessionStart":     {Arguments: "hook session-start", Seconds: 30},
		"UserPromptSubmit": {Arguments: "hook prompt", Seconds: 5},
	},
}

// Files is the plugin, for a cloudcli-panel in binDir.
func Files(s *settings.Settings, binDir string) []part.File {
	return Plugin.Files(s, filepath.Join(binDir, Plugin.Name))
}
