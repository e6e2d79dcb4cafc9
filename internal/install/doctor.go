package install

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/version"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/launcher"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/modelsetup"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub"
)

const (
	doctorTimeout = time.Minute
	reinstall     = "run ./install.sh again, or \"cloudcli-kit install\" from where you built it"
)

// Doctor checks the install and each part of it, all at once.
func Doctor(ctx context.Context, s *settings.Settings, goos string) []part.Check {
	r, err := loadRecord(s)
	if err != nil {
		detail, hint, _ := strings.Cut(err.Error(), "\nhint: ")
		return []part.Check{{Name: "install", Status: part.Fail, Detail: detail, Fix: hint}}
	}
	if !r.isInstalled() {
		return []part.Check{{Name: "install", Status: part.Fail, Detail: "none is on record in " + r.path, Fix: "run: cloudcli-kit install"}}
	}
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()

	groups := []func() []part.Check{
		func() []part.Check {
			return slices.Concat(checkFiles(r), checkPath(s, r), checkOptions(s), checkPrivacy(s))
		},
		func() []part.Check { return launcher.Launcher{Settings: s, BinDir: r.BinDir}.Doctor(ctx) },
		func() []part.Check {
			models := modelsetup.Load(ctx, s, false)
			return append(models.Doctor(), checkClaudeSettings(s, models.TerminalPins())...)
		},
	}
	for _, c := range chosen(r.Without) {
		if c.doctor != nil {
			groups = append(groups, func() []part.Check { return c.doctor(ctx, s) })
		}
	}
	groups = append(groups,
		func() []part.Check { return hub.Doctor(ctx, s, r.BinDir) },
		func() []part.Check { return checkUnits(ctx, s, goos, r) })

	results := make([][]part.Check, len(groups))
	var running sync.WaitGroup
	for i, group := range groups {
		running.Go(func() { results[i] = group() })
	}
	running.Wait()
	return slices.Concat(results...)
}

func checkFiles(r *record) []part.Check {
	var problems []part.Check
	problem := func(status part.Status, detail string) {
		problems = append(problems, part.Check{Name: "install", Status: status, Detail: detail, Fix: reinstall})
	}
	for _, path := range slices.Sorted(maps.Keys(r.Files)) {
		if r.Files[path].Kind != kindKit {
			continue
		}
		switch data, err := os.ReadFile(path); {
		case err != nil:
			problem(part.Fail, err.Error())
		case !r.wrote(path, data):
			problem(part.Warn, path+" has changed since it was installed")
		case filepath.Dir(path) == r.BinDir && lacksExecute(part.File{Path: path, Mode: 0o755}):
			problem(part.Fail, path+" is not executable")
		}
	}
	if r.Version != version.String() {
		problem(part.Warn, fmt.Sprintf("%s is installed, but this cloudcli-kit is %s", r.Version, version.String()))
	}
	if len(problems) > 0 {
		return problems
	}
	detail := r.Version + " in " + r.BinDir
	if len(r.Without) > 0 {
		detail += ", without " + strings.Join(r.Without, ", ")
	}
	return []part.Check{{Name: "install", Status: part.OK, Detail: detail}}
}

func checkPath(s *settings.Settings, r *record) []part.Check {
	if onPath(s, r.BinDir) {
		return nil
	}
	return []part.Check{{
		Name: "PATH", Status: part.Warn, Detail: r.BinDir + " is not on it",
		Fix: "add to your shell's profile: " + pathLine(r.BinDir),
	}}
}

func checkOptions(s *settings.Settings) []part.Check {
	var checks []part.Check
	for _, err := range s.MisspeltSecrets() {
		detail, hint, _ := strings.Cut(err.Error(), "\nhint: ")
		checks = append(checks, part.Check{Name: "options", Status: part.Warn, Detail: detail, Fix: hint})
	}
	if unread := s.Unread(); len(unread) > 0 {
		checks = append(checks, part.Check{
			Name: "options", Status: part.Warn, Detail: "the kit does not read " + strings.Join(unread, ", ") + " from " + s.OptionsFile(),
			Fix: "check the spelling against docs/settings.md; the kit passes such a line on to CloudCLI and the agents",
		})
	}
	return checks
}

// checkPrivacy looks at the places that hold tokens and conversations.
func checkPrivacy(s *settings.Settings) []part.Check {
	const groupAndOthers fs.FileMode = 0o077
	var checks []part.Check
	for _, path := range []string{s.OptionsFile(), s.DataDir()} {
		if info, err := os.Stat(path); err == nil && info.Mode()&groupAndOthers != 0 {
			checks = append(checks, part.Check{
				Name: "privacy", Status: part.Warn, Detail: path + " is open to other accounts",
				Fix: "run: chmod go-rwx " + shellquote.Join(path),
			})
		}
	}
	return checks
}
