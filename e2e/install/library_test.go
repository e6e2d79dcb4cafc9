package install_test

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
)

const module = "github.com/cloudcli-kit/cloudcli-kit"

var publicPackages = []string{"anchor", "bundle", "litellm", "modelmenu", "slackreport", "transcript", "worktree"}

func TestOfflinePackagesBringInNoHTTPOrSlackCode(t *testing.T) {
	home := harness.NewHome(t)
	useGo(t, home)
	unwanted := regexp.MustCompile(`(?m)^.*(http|slack).*$`)
	for name, want := range map[string]bool{"anchor": false, "transcript": false, "worktree": false, "slackreport": true} {
		imports := home.MustRun(t, "go", "-C", harness.Root(t), "list", "-deps", "./"+name+"/...")
		if found := unwanted.FindAllString(imports, -1); (found != nil) != want {
			t.Errorf("%s: want HTTP or Slack code = %v, found %q", name, want, found)
		}
	}
}

func TestAnotherModuleCanUseEachPackage(t *testing.T) {
	home, root := harness.NewHome(t), harness.Root(t)
	useGo(t, home)
	home.MustRun(t, "cp", "-R", filepath.Join(root, "examples"), filepath.Join(root, "go.mod"), filepath.Join(root, "go.sum"), ".")
	home.MustRun(t, "go", "mod", "edit", "-module=example.com/other", "-require="+module+"@v0.0.0", "-replace="+module+"="+root)
	home.Env["CGO_ENABLED"] = "0"
	home.MustRun(t, "go", "list", "-export", "-trimpath", "./...") // compiles, and spares the linking

	for _, name := range publicPackages {
		path := module + "/" + name
		wantText(t, home.MustRun(t, "go", "list", "-f", "{{.Imports}}", "./examples/"+name), path)
		wantText(t, packageComment(t, filepath.Join(root, name)), "Start with")
	}
}

// packageComment does not use go doc, which wants every platform's modules downloaded.
func packageComment(t *testing.T, dir string) string {
	var words []string
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, strings.Fields(file.Doc.Text())...)
	}
	return strings.Join(words, " ")
}
