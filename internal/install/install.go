package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/bundle/theme"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/version"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/launcher"
)

// Launcher is the name of the command that patches and serves CloudCLI.
const Launcher = "cloudcli-start"

// ErrCommandMissing is a folder to install from that lacks one of the commands.
var ErrCommandMissing = errors.New("a command is missing")

// InstallOptions shapes an install.
type InstallOptions struct {
	From    string   // the folder of the built commands
	BinDir  string   // "" is the folder of the last install, or else ~/bin
	Without []string // names from Optional
	Force   bool     // replace an edited stylesheet, or bring a deleted one back
}

// ToInstall is the changes that make the installed files those of this build and these
// options, whatever an earlier install left.
func ToInstall(s *settings.Settings, options InstallOptions) (*Changes, error) {
	p, err := newChanges(s)
	if err != nil {
		return nil, err
	}
	r := p.record
	binDir := cmp.Or(options.BinDir, r.BinDir, filepath.Join(s.Home(), "bin"))
	files, err := kitFiles(s, options, binDir)
	if err != nil {
		return nil, err
	}

	unwanted := maps.Clone(r.Files)
	for _, file := range files {
		delete(unwanted, file.Path)
		if err := p.put(file, kindKit, true); err != nil {
			return nil, err
		}
	}
	if err := p.seedStylesheet(s.ThemeFile(), options.Force); err != nil {
		return nil, err
	}
	for _, c := range Optional {
		if slices.Contains(options.Without, c.Name) {
			p.removeGenerated(s, c)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(unwanted)) {
		if isAmong(path, files) {
			delete(r.Files, path)
		} else if unwanted[path].Kind == kindKit {
			if err := p.drop(path, false); err != nil {
				return nil, err
			}
		}
	}

	if !onPath(s, binDir) {
		p.advise("%s is not on PATH. Add this to your shell's profile:\n  %s", binDir, pathLine(binDir))
	}
	if r.isInstalled() && r.BinDir != binDir && r.hasUnits() {
		p.advise("The units still name the old folder. Run: cloudcli-kit units")
	}
	r.Version, r.BinDir, r.Prefix, r.Without = version.String(), binDir, s.Prefix(), options.Without
	return p, nil
}

// isAmong reports whether path is one of files, reached through a linked folder.
func isAmong(path string, files []part.File) bool {
	return slices.ContainsFunc(files, func(file part.File) bool {
		return filepath.Base(path) == filepath.Base(file.Path) && sameFile(filepath.Dir(path), filepath.Dir(file.Path))
	})
}

func kitFiles(s *settings.Settings, options InstallOptions, binDir string) ([]part.File, error) {
	files := []part.File{{Path: filepath.Join(binDir, Launcher), Data: launcher.Script, Mode: 0o755}}
	for _, c := range chosen(options.Without) {
		for _, name := range c.commands {
			data, err := os.ReadFile(filepath.Join(options.From, name))
			if errors.Is(err, fs.ErrNotExist) {
				return nil, commandMissing(c, name, options.From)
			}
			if err != nil {
				return nil, err
			}
			files = append(files, part.File{Path: filepath.Join(binDir, name), Data: data, Mode: 0o755})
		}
		if c.files != nil {
			files = append(files, c.files(s, binDir)...)
		}
	}
	return files, nil
}

func commandMissing(c Component, name, from string) error {
	hints := "\nhint: run ./install.sh, or first: go install " + module + "/cmd/...@latest"
	if c.Name != "" {
		hints += "\nhint: or go without it: add --no-" + c.Name
	}
	return fmt.Errorf("%w: %s is not in %s%s", ErrCommandMissing, name, from, hints)
}

// seedStylesheet respects both an edit and a deletion, which is how the theme is turned off.
func (p *Changes) seedStylesheet(path string, force bool) error {
	if _, seeded := p.record.Files[path]; seeded && !force && !exists(path) {
		p.keep(path, "deleted, so the theme stays off; --force brings it back")
		return nil
	}
	return p.put(part.File{Path: path, Data: theme.Default(), Mode: 0o644}, kindStylesheet, force)
}

func onPath(s *settings.Settings, dir string) bool {
	return slices.ContainsFunc(filepath.SplitList(s.Env("PATH")), func(entry string) bool {
		return filepath.Clean(entry) == dir || sameFile(entry, dir)
	})
}

func pathLine(dir string) string { return "export PATH=" + shellquote.Join(dir) + `:"$PATH"` }

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
