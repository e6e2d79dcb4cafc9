package units

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

const serviceHead = `[Unit]
Description=%s

[Service]
ExecStart=%s
SyslogIdentifier=%s
`

const daemonTail = `Restart=on-failure
RestartSec=5
# The server gets to stop its agents itself, and then whatever is left is killed.
KillMode=mixed
# One agent's command that runs out of memory must not end every session.
OOMPolicy=continue

[Install]
WantedBy=default.target
`

const timerUnit = `[Unit]
Description=%s, at intervals

[Timer]
OnActiveSec=10
OnUnitActiveSec=%d
AccuracySec=10

[Install]
WantedBy=timers.target
`

func (v Service) systemd(s *settings.Settings, command []string) Unit {
	dir := filepath.Join(s.Path("XDG_CONFIG_HOME", filepath.Join(s.Home(), ".config")), "systemd", "user")
	file := func(name, text string) part.File {
		return part.File{Path: filepath.Join(dir, name), Data: []byte(text), Mode: 0o644}
	}

	words := make([]string, len(command))
	for i, word := range command {
		words[i] = systemdQuote(strings.ReplaceAll(word, "$", "$$")) // only a command line expands variables
	}
	service := fmt.Sprintf(serviceHead, v.Description, strings.Join(words, " "), v.Name)
	for _, place := range movedPlaces(s) {
		service += "Environment=" + systemdQuote(place.Name+"="+place.Value) + "\n"
	}
	if v.finalExits != "" {
		service += "RestartPreventExitStatus=" + v.finalExits + "\n"
	}

	name, target := v.Name+".service", "default.target"
	files := []part.File{file(name, service+daemonTail)}
	if v.everySeconds > 0 {
		files = []part.File{file(name, service+"Type=oneshot\n")}
		name, target = v.Name+".timer", "timers.target"
		files = append(files, file(name, fmt.Sprintf(timerUnit, v.Description, v.everySeconds)))
	}
	return Unit{
		Files:   files,
		Enable:  "systemctl --user daemon-reload && systemctl --user enable --now " + name,
		Restart: "systemctl --user daemon-reload && systemctl --user enable " + name + " && systemctl --user restart " + name,
		Log:     "journalctl --user -n 20 -u " + v.Name,
		Stop:    "systemctl --user stop " + name,
		Link:    filepath.Join(dir, target+".wants", name),
	}
}

func systemdQuote(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`).Replace(word) + `"`
}
