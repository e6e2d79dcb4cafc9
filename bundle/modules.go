package bundle

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

const (
	serverModule  = "server.js"
	browserModule = "browser.js"
	styleFile     = "style.css"
	indexModule   = "index.js"
	runtimeID     = "runtime"
)

//go:embed runtime/*.js
var runtime embed.FS

// startSeam comes before upstream's middleware, so that a feature can answer a request first.
var startSeam = Seam{File: ServerMain, Edits: []anchor.Edit{{
	Match: `const «app» = express();`,
	After: ` «kit».start(«app»);`,
}}}

var relativeImport = regexp.MustCompile(`^(?:import |(?:import\b|export\b|\})[^"'\n]* from )["'](\.\.?/[^"']+)["']`)

// A folder is files that are written together, under a name made from their contents.
type folder map[string][]byte

// addModule adds a module and all that it imports, so that a feature that is off leaves no file.
func (f folder) addModule(code fs.FS, file string) error {
	if _, added := f[file]; added {
		return nil
	}
	data, err := fs.ReadFile(code, file)
	if err != nil {
		return err
	}
	f[file] = data
	for line := range bytes.Lines(data) {
		statement := relativeImport.FindSubmatch(line)
		if statement == nil {
			continue
		}
		if err := f.addModule(code, path.Join(path.Dir(file), string(statement[1]))); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

func (f folder) files() []string { return slices.Sorted(maps.Keys(f)) }

func (f folder) hash() string {
	var parts [][]byte
	for _, file := range f.files() {
		parts = append(parts, []byte(file), f[file])
	}
	return hash(parts...)
}

func hash(parts ...[]byte) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintln(h, len(part))
		h.Write(part)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

// half gathers one side's modules, with an index that exports each feature's guarded hooks.
func (p *Plan) half(module string, touches func(Feature) bool) (folder, error) {
	modules := folder{}
	var index strings.Builder
	for _, f := range p.applied {
		if !touches(f) {
			continue
		}
		hooks := "{}"
		if p.has(f, module) {
			hooks = hooksName(f.ID) + "_module"
			fmt.Fprintf(&index, "import * as %s from \"./%s/%s\";\n", hooks, f.ID, module)
			if err := modules.addModule(p.options.Code, path.Join(f.ID, module)); err != nil {
				return nil, fmt.Errorf("feature %s: %w", f.ID, err)
			}
		}
		partners := maps.Clone(p.revisions)
		maps.DeleteFunc(partners, func(id, _ string) bool { return id != f.ID && !slices.Contains(f.Needs, id) })
		encoded, _ := json.Marshal(partners) // strings always encode
		fmt.Fprintf(&index, "export const %s = %s.attach(%q, %s, %s);\n", hooksName(f.ID), hooksName(runtimeID), f.ID, encoded, hooks)
	}
	if index.Len() == 0 {
		return nil, nil
	}
	head := fmt.Sprintf("import * as %[1]s from \"./%[2]s/%[3]s\";\nexport { %[1]s };\n", hooksName(runtimeID), runtimeID, module)
	if module == serverModule {
		head += fmt.Sprintf("%s.setDefaults(%s);\n", hooksName(runtimeID), p.env())
		files, _ := json.Marshal(p.serverFiles()) // strings always encode
		head += fmt.Sprintf("%s.expect(%s);\n", hooksName(runtimeID), files)
	}
	modules[indexModule] = []byte(head + index.String())
	return modules, modules.addModule(runtime, path.Join(runtimeID, module))
}

// serverRevisions names each server half by its modules. A browser half acts only while
// the running server announces the very revisions that it was written beside.
func (p *Plan) serverRevisions() (map[string]string, error) {
	revisions := map[string]string{}
	for _, f := range p.applied {
		if !p.touchesServer(f) {
			continue
		}
		modules := folder{}
		if p.has(f, serverModule) {
			if err := modules.addModule(p.options.Code, path.Join(f.ID, serverModule)); err != nil {
				return nil, fmt.Errorf("feature %s: %w", f.ID, err)
			}
		}
		revisions[f.ID] = modules.hash()
	}
	return revisions, nil
}

func (p *Plan) env() []byte {
	env := map[string]string{}
	maps.Copy(env, p.options.Env)
	for _, f := range p.applied {
		maps.Copy(env, f.Env)
	}
	data, _ := json.Marshal(env) // strings always encode
	return data
}

// styles joins the CSS of the features that apply.
func (p *Plan) styles() ([]byte, error) {
	var all []byte
	for _, f := range p.applied {
		if p.has(f, styleFile) {
			css, err := fs.ReadFile(p.options.Code, path.Join(f.ID, styleFile))
			if err != nil {
				return nil, err
			}
			all = append(all, css...)
		}
	}
	return all, nil
}
