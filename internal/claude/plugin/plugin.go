// Package plugin writes the files of a Claude Code plugin whose work is done by one of the kit's commands.
package plugin

import (
	"encoding/json"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// A Plugin has a mod, settings hooks, or both.
type Plugin struct {
	Name, Description string
	Script            []byte          // the mod, which imports its command's path from ./command.js
	Hooks             map[string]Hook // by event
}

// A Hook runs the plugin's command.
type Hook struct {
	Arguments string // as a shell reads them
	Seconds   int    // before Claude Code gives up on it
}

// Dir is the plugin's folder. Claude Code loads a plugin there with no change to its settings.
func (p Plugin) Dir(s *settings.Settings) string {
	return filepath.Join(s.ClaudeDir(), "skills", p.Name)
}

// DataDir is an empty folder that Claude Code makes for the plugin, and that uninstall removes.
func (p Plugin) DataDir(s *settings.Settings) string {
	return filepath.Join(s.ClaudeDir(), "plugins", "data", p.Name+"-skills-dir")
}

type object = map[string]any

// Files is the plugin, for the command at the path program.
func (p Plugin) Files(s *settings.Settings, program string) []part.File {
	file := func(path string, data []byte) part.File {
		return part.File{Path: filepath.Join(p.Dir(s), path), Data: data, Mode: 0o644}
	}
	files := []part.File{file(".claude-plugin/plugin.json", encode(object{
		"name": p.Name, "version": "1.0.0", "description": p.Description, "author": object{"name": "cloudcli-kit"},
	}))}
	hooks := object{}
	for event, hook := range p.Hooks {
		// Exit 2, which is also how a Go program crashes, would block the prompt.
		command := shellquote.Join(program) + " " + hook.Arguments + " || true"
		hooks[event] = []object{{"hooks": []object{{"type": "command", "command": command, "timeout": hook.Seconds}}}}
	}
	if p.Script == nil {
		return append(files, file("hooks/hooks.json", encode(object{"hooks": hooks})))
	}
	return append(files,
		file("hooks/hooks.json", encode(object{"modules": []string{"./register.js"}, "hooks": hooks})),
		file("hooks/register.js", p.Script),
		file("hooks/command.js", append([]byte("export const command = "), encode(program)...)),
	)
}

func encode(v any) []byte {
	data, _ := json.MarshalIndent(v, "", "  ") // strings, numbers, maps and slices always encode
	return append(data, '\n')
}
