package panel

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/config"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/alert"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/cards"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/mod"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
)

// Doctor checks the plugin, the settings and any gateway, and gives the alerts' limits.
func Doctor(ctx context.Context, s *settings.Settings) []part.Check {
	checks := []part.Check{pluginCheck(s)}
	_, arrangementErr := cards.LoadArrangement(s.PanelFile())
	for _, err := range append(options.Read(s).Problems, arrangementErr) {
		if err != nil {
			checks = append(checks, part.Check{Name: "panel settings", Status: part.Warn, Detail: err.Error()})
		}
	}
	if options.Read(s).RemoteControl {
		checks = append(checks, remoteControlCheck(s))
	}
	if gateway := spend.FindGateway(s); gateway != nil {
		status := gateway.Status(ctx, "", time.Now())
		check := part.Check{Name: spend.GatewayName, Status: part.OK, Detail: status.Summary}
		if status.Trouble != "" {
			check.Status, check.Detail = part.Warn, status.Trouble
		}
		checks = append(checks, check)
	}
	return append(checks, alert.Doctor(ctx, s, time.Now())...)
}

func pluginCheck(s *settings.Settings) part.Check {
	check := part.Check{Name: "panel plugin", Status: part.OK, Detail: mod.Plugin.Dir(s)}
	file, _ := config.ReadSettings(s.ClaudeSettingsFile())
	if _, err := os.Stat(filepath.Join(mod.Plugin.Dir(s), "hooks", "hooks.json")); err != nil {
		check.Status, check.Detail, check.Fix = part.Info, "not installed, so there is no sidebar and no alerts", "run: cloudcli-kit install"
	} else if file.Get("disableAllHooks").Bool() {
		check.Status, check.Detail, check.Fix = part.Warn, "disableAllHooks turns off the sidebar and the alerts", "remove it from "+s.ClaudeSettingsFile()
	}
	return check
}

// remoteControlCheck is for a user who brings the option along: only a wrapper in a shell file could act on it.
func remoteControlCheck(s *settings.Settings) part.Check {
	check := part.Check{Name: "Remote Control", Status: part.OK, Detail: "Claude Code starts it with each session"}
	if file, _ := config.ReadSettings(s.ClaudeSettingsFile()); !file.Get("remoteControlAtStartup").Bool() {
		check.Status, check.Detail = part.Warn, "CLAUDE_PANEL_REMOTE_CONTROL does not start it: Claude Code has a setting of its own"
		check.Fix = `add "remoteControlAtStartup": true to ` + s.ClaudeSettingsFile()
	}
	return check
}
