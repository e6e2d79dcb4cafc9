package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
)

// mark is in every file that the kit has rewritten.
const mark = "patched by cloudcli-kit"

var entryTag = regexp.MustCompile(`<script type="module"[^>]* src="(/assets/[^"/]+\.js)"`)

// originals reads a package's files as upstream shipped them, whatever has been done to them since.
type originals struct {
	pkg     *Package
	foreign bool // the shell launcher wrote last, and it does not mark its files
	entry   string
	files   map[string][]byte
}

func (p *Package) originals() (*originals, error) {
	onDisk, err := os.ReadFile(p.path(pageFile))
	if err != nil {
		return nil, fmt.Errorf("the package is incomplete, so install it again: %w", err)
	}
	o := &originals{pkg: p, foreign: !p.exists(workDir) || shellCopy.Match(onDisk), files: map[string][]byte{}}
	page, err := o.read(pageFile)
	if err != nil {
		return nil, err
	}
	page = p.withoutShellTags(page)
	o.files[pageFile] = page
	if tag := entryTag.FindSubmatch(page); tag != nil {
		o.entry = "dist" + string(tag[1])
	}
	return o, nil
}

// rewritten tells a patched file from one that an upgrade has put beside an outdated original.
func (o *originals) rewritten(onDisk []byte) bool {
	return o.foreign || bytes.Contains(onDisk, []byte(mark))
}

func (o *originals) read(file string) ([]byte, error) {
	if file == Entry {
		if o.entry == "" {
			return nil, errors.New("index.html has no module script")
		}
		file = o.entry
	}
	if data := o.files[file]; data != nil {
		return data, nil
	}
	o.files[file] = nil // its absence is worth watching too
	data, err := os.ReadFile(o.pkg.path(file))
	if err == nil && o.rewritten(data) && o.pkg.exists(file+origSuffix) {
		data, err = os.ReadFile(o.pkg.path(file + origSuffix))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("this release has no %s", file)
	}
	if err == nil && bytes.Contains(data, []byte(mark)) {
		return nil, fmt.Errorf("%s is gone: install CloudCLI again to get it back", file+origSuffix)
	}
	o.files[file] = data
	return data, err
}

// backedUp lists the files that have an original beside them.
func (p *Package) backedUp() ([]string, error) {
	var files []string
	for _, root := range []string{serverDir, "dist"} {
		err := fs.WalkDir(os.DirFS(p.Dir), root, func(name string, _ fs.DirEntry, err error) error {
			if file, ok := strings.CutSuffix(name, origSuffix); ok {
				files = append(files, file)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// putBack returns a file to upstream's bytes and drops its backup. It needs no free space.
func (o *originals) putBack(file string) error {
	path := o.pkg.path(file)
	onDisk, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if o.rewritten(onDisk) {
		return rename(path+origSuffix, path)
	}
	return os.Remove(path + origSuffix)
}

func (o *originals) putBackAllBut(keep []string) error {
	files, err := o.pkg.backedUp()
	if err != nil {
		return err
	}
	for _, file := range files {
		if !slices.Contains(keep, file) {
			if err := o.putBack(file); err != nil {
				return err
			}
		}
	}
	return nil
}
