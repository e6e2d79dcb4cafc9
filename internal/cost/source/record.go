package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/config"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/plugin"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

// Record adds the agents' new calls to the ledger. It fails only if they could not be saved: the next report tells of anything else.
func Record(ctx context.Context, s *settings.Settings, agents ...*transcript.Agent) error {
	status, err := Ledger(s, agents...).Update(ctx)
	if err != nil {
		return err
	}
	return errors.Join(slices.DeleteFunc(status.Problems, func(problem error) bool { return !errors.Is(problem, ledger.ErrNotSaved) })...)
}

var recordHook = plugin.Hook{Arguments: "record --hook", Seconds: 10}

// Plugin has the name of its command. A turn that the user interrupts fires no hook, and is recorded with the next or at the session's end.
var Plugin = plugin.Plugin{
	Name:        "cloudcli-usage",
	Description: "Records what each turn cost, so that the history outlasts the transcripts",
	Hooks:       map[string]plugin.Hook{"Stop": recordHook, "StopFailure": recordHook, "SessionEnd": recordHook},
}

// PluginFiles is the plugin, for a cloudcli-usage in binDir.
func PluginFiles(s *settings.Settings, binDir string) []part.File {
	return Plugin.Files(s, filepath.Join(binDir, Plugin.Name))
}

// CheckPlugin says nothing if Claude Code records its own turns.
func CheckPlugin(_ context.Context, s *settings.Settings) []part.Check {
	const name, problem = "usage recording", "Claude Code in a terminal does not record its turns"
	if _, err := os.Stat(filepath.Join(Plugin.Dir(s), "hooks", "hooks.json")); err != nil {
		return []part.Check{{Name: name, Status: part.Info, Detail: problem, Fix: "run: cloudcli-kit install"}}
	}
	if file, _ := config.ReadSettings(s.ClaudeSettingsFile()); file.Get("disableAllHooks").Bool() {
		return []part.Check{{Name: name, Status: part.Warn, Detail: problem, Fix: "remove disableAllHooks from " + s.ClaudeSettingsFile()}}
	}
	return nil
}
