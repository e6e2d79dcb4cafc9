package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/units"
)

// ErrNotInstalled is an operation that needs an install, before there is one.
var ErrNotInstalled = errors.New("the kit is not installed: run ./install.sh or \"cloudcli-kit install\" first")

// ToWriteUnits is the changes that write the units of the named services, or with no names
// of all that are installed. It enables nothing.
func ToWriteUnits(s *settings.Settings, goos string, names []string, force bool) (*Changes, error) {
	p, err := newChanges(s)
	if err != nil {
		return nil, err
	}
	if !p.record.isInstalled() {
		return nil, ErrNotInstalled
	}
	var enable []string
	for _, service := range units.Services {
		named := slices.Contains(names, service.Name)
		if _, ok := p.record.Files[filepath.Join(p.BinDir(), service.Command)]; !ok && named {
			return nil, fmt.Errorf("%s was left out of the install: install again with it", service.Command)
		} else if !ok || !named && len(names) > 0 {
			continue
		}
		unit := service.For(goos, s, p.BinDir())
		for _, file := range unit.Files {
			if err := p.put(file, kindUnit, force); err != nil {
				return nil, err
			}
		}
		enable = append(enable, unit.Enable)
	}
	p.advise("Nothing has been enabled. To start a service now and at every login:\n  %s", strings.Join(enable, "\n  "))
	if goos != "darwin" {
		p.advise("To keep them running after you log out:\n  %s", units.EnableLinger)
	}
	return p, nil
}

func (r *record) hasUnits() bool {
	for _, file := range r.Files {
		if file.Kind == kindUnit {
			return true
		}
	}
	return false
}

// writtenUnits lists the units on record, as they would be written today.
func (r *record) writtenUnits(s *settings.Settings, goos string) []units.Unit {
	var written []units.Unit
	for _, service := range units.Services {
		unit := service.For(goos, s, r.BinDir)
		if _, ok := r.Files[unit.Files[0].Path]; ok {
			written = append(written, unit)
		}
	}
	return written
}

// disableUnits keeps a service whose command is about to go from being started again.
func (p *Changes) disableUnits(s *settings.Settings, goos string) {
	var stop []string
	for _, unit := range p.record.writtenUnits(s, goos) {
		if unit.Link != "" {
			p.removeIfThere(unit.Link, "enabled the unit")
		}
		stop = append(stop, unit.Stop)
	}
	if len(stop) > 0 {
		p.advise("Nothing has been stopped. For a service that is running:\n  %s", strings.Join(stop, "\n  "))
	}
}

func checkUnits(ctx context.Context, s *settings.Settings, goos string, r *record) []part.Check {
	written := r.writtenUnits(s, goos)
	if len(written) == 0 {
		return []part.Check{{Name: "units", Status: part.Info, Detail: "none written", Fix: "run: cloudcli-kit units"}}
	}
	var checks []part.Check
	for _, unit := range written {
		for _, file := range unit.Files {
			if current, err := os.ReadFile(file.Path); err == nil {
				checks = append(checks, checkUnitFile(r, unit, file, current))
			}
		}
	}
	return append(checks, checkLoginShell(ctx, s))
}

func checkUnitFile(r *record, unit units.Unit, file part.File, current []byte) part.Check {
	check := part.Check{Name: "units", Status: part.OK, Detail: filepath.Base(file.Path)}
	switch {
	case r.wrote(file.Path, current) && !bytes.Equal(current, file.Data):
		check.Status, check.Fix = part.Warn, "run: cloudcli-kit units"
		check.Detail += " was written for other folders, another shell or an older kit"
	case filepath.Base(unit.Link) == filepath.Base(file.Path) && !exists(unit.Link):
		check.Status, check.Fix = part.Info, "run: "+unit.Enable
		check.Detail += " is not enabled"
	}
	return check
}

// checkLoginShell catches a PATH that is set only for interactive shells, as version managers often do.
func checkLoginShell(ctx context.Context, s *settings.Settings) part.Check {
	check := part.Check{Name: "login shell", Status: part.OK, Detail: "finds node and claude"}
	programs := []string{"node", "claude"}
	if s.Get("CLAUDE_CLI_PATH") != "" {
		programs, check.Detail = programs[:1], "finds node"
	}
	for _, program := range programs {
		argv := units.InLoginShell(s, "command -v "+program)
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Env = []string{"HOME=" + s.Home(), "USER=" + s.Env("USER"), "PATH=/usr/local/bin:/usr/bin:/bin"}
		if cmd.Run() != nil {
			check.Status = part.Warn
			check.Detail = fmt.Sprintf("%s -l does not find %s, so a service will not", argv[0], program)
			check.Fix = "add its folder to PATH in ~/.profile, ~/.bash_profile or ~/.zprofile, whichever your shell reads"
			break
		}
	}
	return check
}
