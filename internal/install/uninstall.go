package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// ToUninstall is the changes that restore CloudCLI and remove what the kit installed.
// The user's data and edited files stay, unless purge is set.
func ToUninstall(s *settings.Settings, goos string, purge bool) (*Changes, error) {
	p, err := newChanges(s)
	if err != nil {
		return nil, err
	}
	r := p.record
	if !r.isInstalled() {
		p.advise("No install is on record in %s.", r.path)
	}
	for _, prefix := range slices.Compact([]string{s.Prefix(), r.Prefix}) {
		if err := p.restoreCloudCLI(prefix); err != nil {
			return nil, err
		}
	}
	p.undoPins()
	p.disableUnits(s, goos)

	// cloudcli-kit goes after the rest, so that a run that fails can be repeated.
	self := filepath.Join(r.BinDir, "cloudcli-kit")
	paths := slices.Sorted(maps.Keys(r.Files))
	if i := slices.Index(paths, self); i >= 0 {
		paths = append(slices.Delete(paths, i, i+1), self)
	}
	if cache := s.CacheDir(); !sameFile(cache, s.DataDir()) && !sameFile(cache, s.ConfDir()) {
		p.removeIfThere(cache, "cache")
	}
	for _, c := range Optional {
		p.removeGenerated(s, c)
	}
	for _, path := range paths {
		if err := p.drop(path, purge); err != nil {
			return nil, err
		}
	}

	for _, path := range usersFiles(s, r) {
		if slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Path == path }) {
			continue
		}
		if purge {
			p.removeIfThere(path, "")
		} else if exists(path) {
			p.keep(path, "yours; --purge removes it")
		}
	}
	p.forget(s)
	return p, nil
}

func (p *Changes) restoreCloudCLI(prefix string) error {
	if prefix == "" {
		return nil
	}
	pkg, err := bundle.Open(bundle.InPrefix(prefix))
	if errors.Is(err, bundle.ErrNotInstalled) {
		return nil
	}
	if err != nil {
		return err
	}
	p.Steps = append(p.Steps, Step{Verb: "restore", Path: pkg.Dir, do: pkg.Restore})
	p.advise("CloudCLI and its ~/.cloudcli stay. Stop it if it is running. Without HOST, its own command listens on every address:\n  HOST=127.0.0.1 %s",
		shellquote.Join(filepath.Join(prefix, "bin", "cloudcli")))
	p.advise("To remove CloudCLI:\n  npm uninstall -g --prefix %s %s", shellquote.Join(prefix), bundle.NPMName)
	return nil
}

// usersFiles lists the user's data by name, since the folder of the settings
// can be any folder of theirs.
func usersFiles(s *settings.Settings, r *record) []string {
	paths := []string{s.OptionsFile(), s.ModelsFile(), s.PanelFile(), s.HubAgentsFile(), filepath.Join(s.ConfDir(), "ide-theme.css")}
	paths = append(paths, r.Copies...)
	data, _ := os.ReadDir(s.DataDir())
	for _, entry := range data {
		paths = append(paths, filepath.Join(s.DataDir(), entry.Name()))
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == r.path })
}

func (p *Changes) removeIfThere(path, note string) {
	if exists(path) {
		p.add("remove", path, note, func() error { return os.RemoveAll(path) })
	}
}

// forget adds the last step: the record goes, and the folders that are left empty.
func (p *Changes) forget(s *settings.Settings) {
	r := p.record
	if !exists(r.path) {
		p.forgotten = true
		return
	}
	p.add("remove", r.path, "", func() error {
		if err := os.Remove(r.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		p.forgotten = true
		for _, dir := range append(strayFolders(s), s.DataDir()) {
			removeIfEmpty(dir)
		}
		for _, dir := range slices.Backward(r.Folders) {
			removeIfEmpty(dir)
		}
		return nil
	})
}
