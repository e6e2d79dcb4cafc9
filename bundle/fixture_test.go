package bundle

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

const greeter = "dist-server/server/greeter.js"

// stock has CloudCLI's layout. Its server prints a greeting and exits.
var stock = map[string]string{
	manifestFile: `{"name":"@cloudcli-ai/cloudcli","version":"1.37.3","type":"module"}`,
	pageFile: `<html><head>
    <script type="module" crossorigin src="/assets/index-abc.js"></script>
    <link rel="stylesheet" crossorigin href="/assets/index-abc.css">
  </head></html>`,
	"dist/assets/index-abc.js":             `const[a,$b]=R.useState("projects");`,
	"dist/assets/index-lazy.js":            `1`,
	"dist/assets/index-abc.css":            `a{color:blue}`,
	ServerMain:                             "import { greet } from './greeter.js';\nconst express = () => ({ get() {} });\nconst app = express();\nconsole.log(greet('you'));\n",
	greeter:                                "const mark = '!';\nexport function greet(name) { return 'hello ' + name; }\n",
	"node_modules/bcrypt.js":               ``,
	"node_modules/node-pty.js":             ``,
	"node_modules/package.json":            `{}`,
	"node_modules/better-sqlite3/index.js": `module.exports = class { close() {} }`,
}

var code = fstest.MapFS{
	"shout/server.js":  {Data: []byte("import {\n  upper,\n} from \"../lib/upper.js\";\nexport const shout = (next, name) => upper(next(name)) + next.scope.mark;")},
	"shout/browser.js": {Data: []byte(``)},
	"lib/upper.js":     {Data: []byte(`export const upper = (text) => text.toUpperCase();`)},
	"tab/browser.js":   {Data: []byte(`export const first = () => "recent";`)},
	"tab/style.css":    {Data: []byte(`.tab{}`)},
}

var (
	shout = Feature{ID: "shout", Seams: []Seam{{File: greeter, Wraps: []Wrap{{"greet", "shout", []string{"mark"}}}}}}
	tab   = editing("tab", Entry, anchor.Edit{Match: `useState(⟦"projects"⟧)`, Before: "«kit».first(", After: ")"})
)

func editing(id, file string, edit anchor.Edit) Feature {
	return Feature{ID: id, Seams: []Seam{{File: file, Edits: []anchor.Edit{edit}}}}
}

func themed(css string) Feature {
	return Feature{ID: "theme", Inputs: []byte(css), Build: func(d *Draft) error { return d.Link("ide-theme.css", []byte(css)) }}
}

func with(features ...Feature) Options { return Options{Features: features, Code: code} }

func install(t *testing.T) *Package {
	t.Helper()
	p := &Package{Dir: t.TempDir()}
	put(t, p, stock)
	p, err := Open(p.Dir)
	must(t, err)
	return p
}

func put(t *testing.T, p *Package, files map[string]string) {
	t.Helper()
	for file, text := range files {
		must(t, os.MkdirAll(filepath.Dir(p.path(file)), 0o755))
		must(t, os.WriteFile(p.path(file), []byte(text), 0o644))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func apply(t *testing.T, p *Package, options Options) Result {
	t.Helper()
	result, err := p.Apply(t.Context(), options)
	must(t, err)
	return result
}

// files is all that the package holds, but for the stamp.
func files(t *testing.T, p *Package) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(p.Dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && file != stampFile {
			var data []byte
			data, err = os.ReadFile(p.path(file))
			all[file] = string(data)
		}
		return err
	}))
	return all
}

// freshly is what a stock package holds after one Apply.
func freshly(t *testing.T, options Options) map[string]string {
	t.Helper()
	p := install(t)
	apply(t, p, options)
	return files(t, p)
}

func wantFiles(t *testing.T, want, got map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("files differ (-want +got):\n%s", diff)
	}
}

// start runs the server, checks that all that the page links exists, and returns the greeting.
func start(t *testing.T, p *Package) string {
	t.Helper()
	out, err := exec.Command("node", p.path(ServerMain)).CombinedOutput()
	if err != nil {
		t.Fatalf("the server does not start: %s", out)
	}
	for _, link := range regexp.MustCompile(`"(/[^"?]+)`).FindAllStringSubmatch(files(t, p)[pageFile], -1) {
		if !p.exists("dist" + link[1]) {
			t.Fatalf("the page links %s, which is gone", link[1])
		}
	}
	return strings.TrimSpace(string(out))
}
