package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/jsonedit"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// A pin is one edit of "env" in Claude Code's settings file.
type pin struct {
	Path   string            `json:"path"`
	Backup string            `json:"backup,omitempty"` // "" when there was no file
	Env    map[string]string `json:"env"`
}

// ToPin is the changes that put env, the model aliases that CloudCLI is given, into
// Claude Code's own settings. A value that the user has set there stays.
func ToPin(s *settings.Settings, env map[string]string) (*Changes, error) {
	p, err := newChanges(s)
	if err != nil {
		return nil, err
	}
	if !p.record.isInstalled() {
		return nil, ErrNotInstalled
	}
	file, err := jsonedit.Open(s.ClaudeSettingsFile())
	if err != nil {
		return nil, err
	}
	edit := pin{Path: file.Path, Env: unpinned(file, env)}
	if len(edit.Env) == 0 {
		p.advise("There is nothing to pin in %s.", file.Path)
		return p, nil
	}
	for _, name := range slices.Sorted(maps.Keys(edit.Env)) {
		value, _ := json.Marshal(edit.Env[name])
		if err := file.Set(string(value), "env", name); err != nil {
			return nil, err
		}
	}

	if file.Original != nil {
		// The file can hold secrets, and the data folder is private.
		edit.Backup = dated(filepath.Join(s.DataDir(), "claude-settings.json"))
		p.saveCopy(edit.Backup, file.Original, "of "+file.Path)
	}
	p.add("edit", file.Path, assignments(edit.Env), func() error {
		if err := p.record.makeFolder(filepath.Dir(file.Path), 0o700); err != nil {
			return err
		}
		if err := file.Save(); err != nil {
			return err
		}
		p.record.Pins = append(p.record.Pins, edit)
		return nil
	})
	return p, nil
}

// unpinned is the part of env that file lacks.
func unpinned(file *jsonedit.File, env map[string]string) map[string]string {
	wanted := maps.Clone(env)
	maps.DeleteFunc(wanted, func(name, _ string) bool { return file.Get("env", name).Exists() })
	return wanted
}

func assignments(env map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		pairs = append(pairs, name+"="+env[name])
	}
	return strings.Join(pairs, ", ")
}

func checkClaudeSettings(s *settings.Settings, env map[string]string) []part.Check {
	file, err := jsonedit.Open(s.ClaudeSettingsFile())
	if err != nil {
		return []part.Check{{Name: "claude settings", Status: part.Warn, Detail: err.Error()}}
	}
	if wanted := unpinned(file, env); len(wanted) > 0 {
		detail := fmt.Sprintf("claude in a terminal does not get CloudCLI's %s", assignments(wanted))
		return []part.Check{{Name: "model pin", Status: part.Info, Detail: detail, Fix: "run: cloudcli-kit doctor --pin-models"}}
	}
	return nil
}

// undoPins takes back each pin, the last first. A file that cannot be
// read or understood does not hold up the uninstall.
func (p *Changes) undoPins() {
	byPath := map[string][]pin{}
	for _, edit := range p.record.Pins {
		byPath[edit.Path] = append(byPath[edit.Path], edit)
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if err := p.unpin(path, byPath[path]); err != nil {
			p.keep(path, "take the model pin out by hand: "+err.Error())
		}
	}
}

func (p *Changes) unpin(path string, edits []pin) error {
	file, err := jsonedit.Open(path)
	if err != nil || file.Original == nil {
		return err
	}
	for _, edit := range slices.Backward(edits) {
		if err := edit.undo(file); err != nil {
			return err
		}
	}
	info, _ := os.Lstat(path)
	if edits[0].Backup == "" && len(file.Get().Map()) == 0 && info != nil && info.Mode().IsRegular() {
		p.removeIfThere(path, "held only the model pin")
	} else if !bytes.Equal(file.Bytes(), file.Original) {
		p.add("edit", path, "without the model pin", file.Save)
	}
	for _, edit := range edits {
		p.removeIfThere(edit.Backup, "")
	}
	return nil
}

// undo removes each value that is still as it was pinned, and leaves the user's later changes.
func (edit pin) undo(file *jsonedit.File) error {
	before, err := jsonedit.Open(edit.Backup) // an empty object if there is none
	if err != nil {
		return err
	}
	for name, value := range edit.Env {
		if file.Get("env", name).Str == value {
			err = errors.Join(err, file.Delete("env", name))
		}
	}
	if len(file.Get("env").Map()) == 0 && !before.Get("env").Exists() {
		err = errors.Join(err, file.Delete("env"))
	}
	if err == nil && file.Get().Get("@ugly").Raw == before.Get().Get("@ugly").Raw {
		return file.Reset(before.Bytes()) // to the last space
	}
	return err
}
