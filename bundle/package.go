package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// NPMName is CloudCLI's name on npm.
const NPMName = "@cloudcli-ai/cloudcli"

const (
	manifestFile = "package.json"
	pageFile     = "dist/index.html"
	assetsDir    = "dist/assets"
	serverDir    = "dist-server"
	workDir      = ".cloudcli-kit" // the stamp, and files on their way in
	origSuffix   = ".kitorig"
)

// ErrNotInstalled is a folder with no CloudCLI in it.
var ErrNotInstalled = errors.New("CloudCLI is not installed")

// A Package is an installed or unpacked CloudCLI.
type Package struct {
	Dir     string
	Version string
}

// InPrefix is the folder that a global npm install into prefix gives CloudCLI.
func InPrefix(prefix string) string {
	return filepath.Join(prefix, "lib", "node_modules", filepath.FromSlash(NPMName))
}

// Open reads the package whose package.json is in dir.
func Open(dir string) (*Package, error) {
	p := &Package{Dir: dir}
	data, err := os.ReadFile(p.path(manifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w in %s", ErrNotInstalled, dir)
	}
	if err != nil {
		return nil, err
	}
	var manifest struct{ Name, Version string }
	if err := json.Unmarshal(data, &manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", p.path(manifestFile), err)
	}
	if manifest.Name != NPMName {
		return nil, fmt.Errorf("%s holds the package %q, not %s", dir, manifest.Name, NPMName)
	}
	p.Version = manifest.Version
	return p, nil
}

func (p *Package) path(file string) string { return filepath.Join(p.Dir, filepath.FromSlash(file)) }

func (p *Package) exists(file string) bool {
	_, err := os.Lstat(p.path(file))
	return err == nil
}

func (p *Package) glob(pattern string) []string {
	files, _ := fs.Glob(os.DirFS(p.Dir), pattern) // fails only on a malformed pattern
	return files
}
