package units

import (
	"bytes"
	"path/filepath"
	"text/template"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// launchd loads whatever is in LaunchAgents at the next login, unless it is
// Disabled. "launchctl enable" overrides that key.
const plist = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>{{.Label}}</string>
  <key>Disabled</key><true/>
  <key>ProgramArguments</key>
  <array>
  {{- range .Command}}
    <string>{{html .}}</string>
  {{- end}}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
  {{- range .Environment}}
    <key>{{.Name}}</key><string>{{html .Value}}</string>
  {{- end}}
  </dict>
  <key>WorkingDirectory</key><string>{{html .Home}}</string>
  <key>RunAtLoad</key><true/>
  {{- if .Interval}}
  <key>StartInterval</key><integer>{{.Interval}}</integer>
  {{- else}}
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  {{- end}}
  <key>StandardOutPath</key><string>{{html .Log}}</string>
  <key>StandardErrorPath</key><string>{{html .Log}}</string>
</dict>
</plist>
`

func (v Service) launchd(s *settings.Settings, command []string) Unit {
	label := "io.github.cloudcli-kit." + v.Name
	path := filepath.Join(s.Home(), "Library", "LaunchAgents", label+".plist")
	log := filepath.Join(s.Home(), "Library", "Logs", v.Name+".log")

	var text bytes.Buffer
	template.Must(template.New("").Parse(plist)).Execute(&text, map[string]any{ // a buffer takes every write
		"Label":       label,
		"Command":     command,
		"Environment": movedPlaces(s),
		"Home":        s.Home(),
		"Interval":    v.everySeconds,
		"Log":         log,
	})
	const domain = "gui/$(id -u)"
	target := domain + "/" + label
	enable, load := "launchctl enable "+target, "launchctl bootstrap "+domain+" "+shellquote.Join(path)
	return Unit{
		Files:   []part.File{{Path: path, Data: text.Bytes(), Mode: 0o644}},
		Enable:  enable + " && " + load,
		Restart: enable + " && (launchctl kickstart -k " + target + " 2>/dev/null || " + load + ")",
		Stop:    "launchctl bootout " + target,
		Log:     shellquote.Join("tail", "-n", "20", log),
	}
}
