package bundle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

const stampFile = workDir + "/stamp.json"

// A stamp is what the last complete Apply saw. While it holds, there is nothing to do.
type stamp struct {
	Options string            // their hash
	Files   map[string]string // the identity of each file read or written
	Report  Report
}

func (o Options) hash() (string, error) {
	code := folder{}
	for _, fsys := range []fs.FS{runtime, o.Code} {
		if fsys == nil {
			continue
		}
		err := fs.WalkDir(fsys, ".", func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				code[file], err = fs.ReadFile(fsys, file)
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	node, _ := exec.LookPath(cmp.Or(o.Node, "node")) // its absence is reported when it is run
	described, err := json.Marshal([]any{o.Features, o.Env, o.NoFrontend, o.Revision, node, identity(node), code.hash()})
	return hash(described), err
}

// identity changes whenever a file does. The inode counts because npm can give every file one date.
func identity(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ino)
}

// current returns the last report, if neither the options nor the package has changed since.
func (p *Package) current(optionsHash string) (Report, bool) {
	var last stamp
	data, err := os.ReadFile(p.path(stampFile))
	if err != nil || json.Unmarshal(data, &last) != nil || last.Options != optionsHash {
		return Report{}, false
	}
	for file, seen := range last.Files {
		if identity(p.path(file)) != seen {
			return Report{}, false
		}
	}
	for _, pattern := range shellFiles {
		if len(p.glob(pattern)) > 0 {
			return Report{}, false
		}
	}
	return last.Report, true
}

// writeStamp needs no care: a stamp that is cut short does not parse, and so does not hold.
func (p *Package) writeStamp(plan *Plan, optionsHash string) error {
	watched := append(p.glob("node_modules/better-sqlite3/build/*/*.node"), manifestFile)
	for _, name := range nativeModules {
		watched = append(watched, "node_modules/"+name)
	}
	for file := range plan.originals.files {
		watched = append(watched, file)
	}
	for _, out := range plan.outputs {
		watched = append(watched, out.file)
	}
	next := stamp{optionsHash, map[string]string{}, plan.Report}
	for _, file := range watched {
		next.Files[file] = identity(p.path(file))
	}
	data, err := json.Marshal(next)
	if err != nil {
		return err
	}
	_ = os.Remove(p.path(stampFile)) // it may be a hard link into a copy of the package
	return os.WriteFile(p.path(stampFile), data, 0o644)
}
