// Package features lists the kit's changes to CloudCLI. Each has a folder with
// its seams and its JavaScript; docs/writing-a-feature.md explains the shape.
package features

import (
	"cmp"
	"embed"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

//go:embed */*.js */*.css
var code embed.FS

// Options describes CloudCLI as the user's settings want it. The server halves
// run the kit's commands from binDir.
func Options(s *settings.Settings, binDir string) (bundle.Options, error) {
	c := &choices{Settings: s}
	options := bundle.Options{
		Features:   list(c),
		Code:       code,
		Env:        map[string]string{"CLOUDCLI_KIT_BIN": binDir, "CLOUDCLI_KIT_DATA": s.DataDir()},
		NoFrontend: c.offBy("CLOUDCLI_FRONTEND") != "",
	}
	return options, c.err
}

// choices reads the settings that shape the features, and keeps the first thing that is wrong with them.
type choices struct {
	*settings.Settings
	err error
}

// offBy is the reason for a feature to be off, or "" while the switch is on.
func (c *choices) offBy(key string) string {
	on, err := c.Bool(key, true)
	c.err = cmp.Or(c.err, err)
	if on {
		return ""
	}
	return key + "=0"
}

// switched returns the feature, turned off if the switch is.
func (c *choices) switched(key string, f bundle.Feature) bundle.Feature {
	if off := c.offBy(key); off != "" {
		f.Off = off
	}
	return f
}
