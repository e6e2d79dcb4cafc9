package bundle

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

// copyPrefix starts the name of everything that is named by its hash.
const copyPrefix = "kit-"

// An output is one file of the patched package.
type output struct {
	file     string
	data     []byte
	original []byte // nil for a file that upstream does not have
	outline  []byte // when not nil, all that a syntax check has to read
}

// render makes the outputs, in an order in which each needs only those before it.
func (p *Plan) render() (err error) {
	if p.revisions, err = p.serverRevisions(); err != nil {
		return err
	}
	if err := p.renderServer(); err != nil {
		return err
	}
	if !p.options.NoFrontend {
		if err := p.renderBrowser(); err != nil {
			return err
		}
	}
	for _, sheet := range p.sheets {
		p.outputs = append(p.outputs, sheet)
		p.linkStylesheet(sheet.file + "?v=" + hash(sheet.data))
	}
	if original := p.originals.files[pageFile]; p.page != string(original) {
		p.outputs = append(p.outputs, output{file: pageFile, data: []byte(p.page + "\n<!-- " + mark + " -->\n"), original: original})
	}
	return nil
}

// serverFiles lists those of upstream's server files that are patched.
func (p *Plan) serverFiles() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.splices)), func(file string) bool { return file == Entry })
}

func (p *Plan) renderServer() error {
	modules, err := p.half(serverModule, p.touchesServer)
	if modules == nil || err != nil {
		return err
	}
	dir := p.addFolder(serverDir, modules)
	for _, file := range p.serverFiles() {
		patched, err := p.patched(file, strings.Repeat("../", strings.Count(file, "/"))+dir)
		if err != nil {
			return err
		}
		p.outputs = append(p.outputs, patched)
	}
	return nil
}

func (p *Plan) renderBrowser() error {
	css, err := p.styles()
	if err != nil {
		return err
	}
	if css != nil {
		styles := hashedCopy(css, ".css")
		p.outputs = append(p.outputs, styles)
		p.linkStylesheet(styles.file)
	}

	modules, err := p.half(browserModule, p.touchesBrowser)
	if modules == nil || err != nil {
		return err
	}
	dir := p.addFolder(assetsDir, modules)
	chunk, err := p.patched(Entry, "./"+path.Base(dir))
	if err != nil {
		return err
	}
	copied := hashedCopy(chunk.data, ".js")
	copied.outline = chunk.outline
	p.outputs = append(p.outputs, copied)
	entry, patched := url(p.originals.entry), url(copied.file)

	// Lazy chunks import the entry by its old name, and would mount a second, unpatched app.
	importMap := fmt.Sprintf("<script type=\"importmap\">{\"imports\":{%q:%q}}</script>\n    ", entry, patched)
	p.page = entryTag.ReplaceAllStringFunc(p.page, func(tag string) string {
		if !strings.Contains(tag, entry) {
			return tag
		}
		return importMap + strings.Replace(tag, entry, patched, 1)
	})
	for _, file := range modules.files() {
		p.addToHead(fmt.Sprintf(`<link rel="modulepreload" crossorigin href="%s">`, url(path.Join(dir, file))))
	}
	return nil
}

// patched makes a file's splices and imports the hooks that they call. The
// import goes last, which keeps upstream's line numbers and its order of loading.
func (p *Plan) patched(file, modulesDir string) (output, error) {
	original, err := p.originals.read(file)
	if err != nil {
		return output{}, err
	}
	var names []string
	for _, splice := range p.splices[file] {
		names = append(names, hooksName(splice.Patch))
	}
	slices.Sort(names)
	splices := append(slices.Clone(p.splices[file]), anchor.Splice{
		Start: len(original), End: len(original),
		After: fmt.Sprintf("\n;import { %s } from %q; // %s\n", strings.Join(slices.Compact(names), ", "), modulesDir+"/"+indexModule, mark),
	})
	out := output{file: file, original: original}
	if out.data, err = anchor.Apply(original, splices); err == nil {
		out.outline, err = anchor.Outline(original, splices)
	}
	return out, err
}

func (p *Plan) addFolder(parent string, modules folder) (dir string) {
	dir = path.Join(parent, copyPrefix+modules.hash())
	for _, file := range modules.files() {
		p.outputs = append(p.outputs, output{file: path.Join(dir, file), data: modules[file]})
	}
	return dir
}

// hashedCopy names an asset by its hash, because browsers never ask twice for one name.
func hashedCopy(data []byte, extension string) output {
	return output{file: path.Join(assetsDir, copyPrefix+hash(data)+extension), data: data}
}

func (p *Plan) linkStylesheet(file string) {
	p.addToHead(fmt.Sprintf(`<link rel="stylesheet" href="%s">`, url(file)))
}

func (p *Plan) addToHead(tag string) {
	p.page = strings.Replace(p.page, "</head>", "  "+tag+"\n  </head>", 1)
}

func url(file string) string { return strings.TrimPrefix(file, "dist") }
