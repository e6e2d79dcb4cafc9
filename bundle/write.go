package bundle

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	stagingDir    = workDir + "/staging"
	serverCopies  = serverDir + "/" + copyPrefix + "*"
	browserCopies = assetsDir + "/" + copyPrefix + "*"
)

var copyName = regexp.MustCompile(copyPrefix + `[0-9a-f]{16}(\.js|\.css)?`)

// rename is a variable so that a test can cut a write short at each step.
var rename = os.Rename

// switchTo moves a plan's staged files into place, and clears away what it no longer needs.
func (p *Package) switchTo(plan *Plan, pending []output) (changed bool, err error) {
	serverBefore, browserBefore := p.copiesNamedIn(ServerMain), p.copiesNamedIn(pageFile)
	for i, out := range pending {
		if err := os.MkdirAll(filepath.Dir(p.path(out.file)), 0o755); err != nil {
			return i > 0, err
		}
		if err := rename(p.staged(i), p.path(out.file)); err != nil {
			return i > 0, err
		}
	}

	var kept []string
	for _, out := range plan.outputs {
		kept = append(kept, out.file)
	}
	if err := plan.originals.putBackAllBut(kept); err != nil {
		return true, err
	}
	serverChanged, err := p.prune(serverCopies, serverBefore, p.copiesNamedIn(ServerMain))
	if err != nil {
		return true, err
	}
	browserChanged, err := p.prune(browserCopies, browserBefore, p.copiesNamedIn(pageFile))
	if err != nil {
		return true, err
	}
	return len(pending) > 0 || serverChanged || browserChanged, p.removeAllBut(kept, looseSheets)
}

func (p *Package) holds(out output) bool {
	onDisk, err := os.ReadFile(p.path(out.file))
	return err == nil && bytes.Equal(onDisk, out.data)
}

func (p *Package) staged(i int) string { return p.path(path.Join(stagingDir, strconv.Itoa(i))) }

// stage writes aside the files that have to change. Nothing moves until all are written, so a full disk changes nothing.
func (p *Package) stage(plan *Plan) (pending []output, err error) {
	if err := plan.originals.takeOver(); err != nil {
		return nil, err
	}
	for _, out := range plan.outputs {
		if out.original != nil {
			pending = append(pending, output{file: out.file + origSuffix, data: out.original})
		}
		pending = append(pending, out)
	}
	pending = slices.DeleteFunc(pending, p.holds)

	if err := os.RemoveAll(p.path(stagingDir)); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(p.path(stagingDir), 0o755); err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(16)
	for i, out := range pending {
		group.Go(func() error { return p.stageOne(p.staged(i), out) })
	}
	return pending, group.Wait()
}

func (p *Package) stageOne(staged string, out output) error {
	// A backup stands in for upstream's file, so it takes that file's mode, as the patched one does.
	upstreams, isBackup := strings.CutSuffix(out.file, origSuffix)
	mode := os.FileMode(0o644)
	if info, err := os.Stat(p.path(upstreams)); err == nil {
		mode = info.Mode().Perm()
	}
	f, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := f.Write(out.data); err != nil {
		return err
	}
	// The kit's own files are made again if a power cut damages them; upstream's could not be.
	if isBackup || out.original != nil {
		if err := f.Sync(); err != nil {
			return err
		}
	}
	if err := f.Chmod(mode); err != nil {
		return err
	}
	return f.Close()
}

// copiesNamedIn lists the hashed files and folders that a file on disk refers to.
func (p *Package) copiesNamedIn(file string) []string {
	data, _ := os.ReadFile(p.path(file))
	names := copyName.FindAllString(string(data), -1)
	slices.Sort(names)
	return slices.Compact(names)
}

// prune keeps the copies in use and the ones before them, which a tab that is
// open, or a server that is starting, may still ask for.
func (p *Package) prune(pattern string, before, now []string) (switched bool, err error) {
	if slices.Equal(before, now) {
		return false, nil
	}
	var keep []string
	for _, name := range slices.Concat(before, now) {
		keep = append(keep, path.Join(path.Dir(pattern), name))
	}
	return true, p.removeAllBut(keep, pattern)
}

func (p *Package) removeAllBut(keep []string, patterns ...string) error {
	for _, pattern := range patterns {
		for _, file := range p.glob(pattern) {
			if !slices.Contains(keep, file) {
				if err := os.RemoveAll(p.path(file)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
