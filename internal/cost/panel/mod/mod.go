// Package mod is the Claude Code plugin: the sidebar's script and the two hooks.
package mod

import (
	_ "embed"
	"encoding/json"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

const name = "cloudcli-panel"

//go:embed hooks/register.js
var script []byte

// Dir is the plugin's folder. Claude Code loads a plugin there with no change to its settings.
func Dir(s *settings.Settings) string { return filepath.Join(s.ClaudeDir(), "skills", name) }

// DataDir is an empty folder that Claude Code makes for the plugin, and that uninstall removes.
func DataDir(s *settings.Settings) string {
	return filepath.Join(s.ClaudeDir(), "plugins", "data", name+"-skills-dir")
}

type object = map[string]any

// Files is the plugin, for a cloudcli-panel in binDir.
func Files(s *settings.Settings, binDir string) []part.File {
	program := filepath.Join(binDir, name)
	hook := func(event string, seconds int) []object {
		// Exit 2, which is also how a Go program crashes, would block the prompt.
		command := shellquote.Join(program) + " hook " + event + " || true"
		return []object{{"hooks": []object{{"type": "command", "command": command, "timeout": seconds}}}}
	}
	file := func(path string, data []byte) part.File {
		return part.File{Path: filepath.Join(Dir(s), path), Data: data, Mode: 0o644}
	}
	return []part.File{
		file(".claude-plugin/plugin.json", encode(object{
			"name":        name,
			"version":     "1.0.0",
			"description": "Live costs, context and subscription limits beside the session, and spending alerts",
			"author":      object{"name": "cloudcli-kit"},
		})),
		file("hooks/hooks.json", encode(object{
			"modules": []string{"./register.js"},
			"hooks":   object{"SessionStart": hook("session-start", 30), "UserPromptSubmit": hook("prompt", 5)},
		})),
		file("hooks/register.js", script),
		file("hooks/command.js", append([]byte("export const command = "), encode(program)...)),
	}
}

func encode(v any) []byte {
	data, _ := json.MarshalIndent(v, "", "  ") // strings, numbers, maps and slices always encode
	return append(data, '\n')
}
