// Package units describes the kit's services to systemd and to launchd.
// Start with [Services] and [Service.For].
package units

import (
	"cmp"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// EnableLinger keeps systemd user services up after a logout. Without the name it fails outside a login session.
const EnableLinger = `loginctl enable-linger "$USER"`

// A Service is a command that runs all the time, or at intervals.
type Service struct {
	Name, Description, Command string
	everySeconds               int
	// finalExits mean a wrong or a missing setting, which a restart does not fix.
	// A server in Go can have none: its runtime exits 2 when it crashes.
	finalExits string
}

// Services is every service that the kit has.
var Services = []Service{
	{Name: "cloudcli", Description: "CloudCLI, patched by cloudcli-kit", Command: "cloudcli-start", finalExits: "2 3"},
	{Name: "cloudcli-cost", Description: "LiteLLM spend report for CloudCLI", Command: "cloudcli-cost", everySeconds: 300},
	Hub,
}

// Hub is the phone console's service.
var Hub = Service{Name: "cloudcli-hub", Description: "Phone console for coding agents", Command: "cloudcli-hub"}

// A Unit is a service as one system's manager wants it.
type Unit struct {
	Files []part.File
	// These are shell commands. Restart also enables it, Stop works once the files are gone, and Log shows its last lines.
	Enable, Restart, Stop, Log string
	// Link, if the manager makes one, exists while the unit is enabled.
	Link string
}

// For is the service's unit on an operating system, as runtime.GOOS names it.
func (v Service) For(goos string, s *settings.Settings, binDir string) Unit {
	command := InLoginShell(s, "exec "+shellquote.Join(filepath.Join(binDir, v.Command)))
	if goos == "darwin" {
		return v.launchd(s, command)
	}
	return v.systemd(s, command)
}

// InLoginShell is the arguments that run a script as a service does, with
// whatever the user's profile exports. So no credential is copied into a unit.
func InLoginShell(s *settings.Settings, script string) []string {
	return []string{cmp.Or(s.Env("SHELL"), "/bin/sh"), "-l", "-c", script}
}

type variable struct{ Name, Value string }

// movedPlaces lists the variables that point the kit away from its default
// folders now, since a service has to find the same ones.
func movedPlaces(s *settings.Settings) []variable {
	var moved []variable
	for _, name := range []string{"CLOUDCLI_CONF", "CLOUDCLI_PREFIX", "CLOUDCLI_THEME", "XDG_CACHE_HOME", "XDG_DATA_HOME"} {
		if path := s.Env(name); path != "" {
			moved = append(moved, variable{name, s.Expand(path)})
		}
	}
	return moved
}
