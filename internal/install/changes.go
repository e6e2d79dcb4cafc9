// Package install installs the kit, checks it and removes it.
//
// [ToInstall], [ToWriteUnits], [ToPin] and [ToUninstall] only read. Each gives
// [Changes] to show or to apply. [Doctor] checks what is installed. parts.go lists
// what the kit consists of.
package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// A Step is one thing done to one path, or pointedly not done.
type Step struct {
	Verb string `json:"verb"` // write, update, copy, edit, restore, remove or keep
	Path string `json:"path"`
	Note string `json:"note,omitempty"`

	do func(context.Context) error // nil for keep
}

// Changes are the steps that an operation takes, and what the user may want to do afterwards.
type Changes struct {
	Steps  []Step   `json:"steps"`
	Advice []string `json:"advice,omitempty"`

	record    *record
	forgotten bool // the record is not to be saved
}

func newChanges(s *settings.Settings) (*Changes, error) {
	r, err := loadRecord(s)
	return &Changes{Steps: []Step{}, record: r}, err
}

// BinDir is the folder that holds the commands.
func (p *Changes) BinDir() string { return p.record.BinDir }

// Apply takes the steps in order, and tells done of each. It stops at a failure,
// with the steps so far on record, so running the operation again finishes it.
func (p *Changes) Apply(ctx context.Context, done func(Step)) (err error) {
	defer func() {
		if !p.forgotten {
			err = errors.Join(err, p.record.save())
		}
	}()
	for _, step := range p.Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if step.do != nil {
			if err := step.do(ctx); err != nil {
				return fmt.Errorf("%s %s: %w", step.Verb, step.Path, err)
			}
		}
		done(step)
	}
	return nil
}

func (p *Changes) add(verb, path, note string, do func() error) {
	p.Steps = append(p.Steps, Step{verb, path, note, func(context.Context) error { return do() }})
}

func (p *Changes) keep(path, why string) {
	p.Steps = append(p.Steps, Step{Verb: "keep", Path: path, Note: why})
}

func (p *Changes) advise(format string, args ...any) {
	p.Advice = append(p.Advice, fmt.Sprintf(format, args...))
}

// put has file be on disk. Contents that the kit did not write are
// kept, or with force replaced once they have a dated copy.
func (p *Changes) put(file part.File, kind string, force bool) error {
	entry := installed{kind, checksum(file.Data)}
	write := func() error {
		if err := p.write(file, kind); err != nil {
			return err
		}
		p.record.Files[file.Path] = entry
		return nil
	}

	current, err := os.ReadFile(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.add("write", file.Path, "", write)
	case err != nil:
		return err
	case bytes.Equal(current, file.Data) && !lacksExecute(file):
		p.record.Files[file.Path] = entry
	case bytes.Equal(current, file.Data) || p.record.wrote(file.Path, current):
		p.add("update", file.Path, "", write)
	case force:
		p.saveCopy(dated(file.Path), current, "what was there before")
		p.add("update", file.Path, "", write)
	default:
		p.keep(file.Path, "edited; --force replaces it and keeps a dated copy")
	}
	return nil
}

func lacksExecute(file part.File) bool {
	info, err := os.Stat(file.Path)
	return err == nil && file.Mode&^info.Mode()&0o100 != 0
}

// write replaces a file by rename, so a command that is running is not disturbed.
func (p *Changes) write(file part.File, kind string) error {
	if err := p.record.makeFolder(filepath.Dir(file.Path), 0o755); err != nil {
		return err
	}
	// A stylesheet or a unit may be a link into the user's dotfiles.
	if target, err := filepath.EvalSymlinks(file.Path); err == nil && kind != kindKit {
		return renameio.WriteFile(target, file.Data, file.Mode)
	}
	if err := renameio.WriteFile(file.Path, file.Data, file.Mode); err != nil {
		return err
	}
	return os.Chmod(file.Path, file.Mode)
}

// dated is a free name for a copy of path.
func dated(path string) string {
	stem := path + "." + time.Now().Format("2006-01-02-150405")
	name := stem + ".bak"
	for n := 2; exists(name); n++ {
		name = fmt.Sprintf("%s-%d.bak", stem, n)
	}
	return name
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (p *Changes) saveCopy(path string, data []byte, note string) {
	p.add("copy", path, note, func() error {
		p.record.Copies = append(p.record.Copies, path)
		return renameio.WriteFile(path, data, 0o600)
	})
}

// drop removes a file on record, unless it has been edited and force is off.
func (p *Changes) drop(path string, force bool) error {
	current, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		delete(p.record.Files, path)
	case err != nil:
		return err
	case force || p.record.wrote(path, current):
		p.add("remove", path, "", func() error {
			if err := os.Remove(path); err != nil {
				return err
			}
			delete(p.record.Files, path)
			p.record.pruneFolder(filepath.Dir(path))
			return nil
		})
	default:
		p.keep(path, "edited")
	}
	return nil
}
