package internal_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/cloudcli-kit/cloudcli-kit/"
	public = "the public packages"
)

// layers runs from the top down. A package may import its own layer and those below it.
var layers = []string{
	"cmd", "examples",
	"internal/install",
	"internal/cloudcli/launcher", "internal/cloudcli/features", "internal/cloudcli/modelsetup", "internal/cloudcli/helper",
	"internal/hub",
	"internal/cost/panel", "internal/cost/tab", "internal/cost/report", "internal/cost/source", "internal/cost/limits",
	"internal/slack",
	"internal/notify",
	public,
	"internal/claude",
	"internal/base",
	"internal/testing",
}

// layerOf is -1 for an internal package that has no layer.
func layerOf(pkg string) int {
	layer := slices.IndexFunc(layers, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
	if layer < 0 && !strings.HasPrefix(pkg, "internal/") {
		return slices.Index(layers, public)
	}
	return layer
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	// Go's test cache sees the folders that this process lists, and nothing that go list reads.
	_ = filepath.WalkDir("..", func(_ string, entry fs.DirEntry, _ error) error {
		if slices.Contains([]string{".git", "node_modules"}, entry.Name()) && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = "..", os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsPointDown(t *testing.T) {
	checked := 0
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		pkg := strings.TrimPrefix(paths[0], module)
		if layerOf(pkg) < 0 {
			t.Errorf("%s has no place in the list of layers", pkg)
		}
		for _, path := range paths[1:] {
			imported, isOurs := strings.CutPrefix(path, module)
			if !isOurs {
				continue
			}
			checked++
			if layerOf(imported) < layerOf(pkg) {
				t.Errorf("%s imports %s, which is above it", pkg, imported)
			}
			if strings.HasPrefix(imported, "internal/testing/") && !strings.HasSuffix(pkg, "test") {
				t.Errorf("%s imports %s, which is for tests", pkg, imported)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d imports were found", checked)
	}
}

// Go initialises every linked package at every start, and the status line starts after every reply.
func TestTheStatusLineLinksNoHTTPOrSlack(t *testing.T) {
	linked := goList(t, "-deps", "./cmd/cloudcli-usage")
	if !slices.Contains(linked, module+"transcript") {
		t.Fatalf("go list printed %q", linked)
	}
	for _, pkg := range linked {
		if strings.Contains(pkg, "http") || strings.Contains(pkg, "slack") || pkg == "crypto/tls" {
			t.Errorf("cloudcli-usage links %s", pkg)
		}
	}
}
