// Package launcher tests cloudcli-start and cloudcli-patch on the real CloudCLI.
package launcher

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestMain(m *testing.M) { harness.Main(m) }

// newHome has the kit as install leaves it, and a stock CloudCLI.
func newHome(t testing.TB) (*harness.Home, *mockapi.Server) {
	home, api := harness.NewCloudCLIHome(t)
	home.Install(t, "cloudcli-start", "cloudcli-patch", "cloudcli-models", "cloudcli-worktrees")
	theme, err := filepath.Glob(filepath.Join(harness.Root(t), "bundle", "theme", "*.css"))
	if err != nil || len(theme) != 1 {
		t.Fatalf("the default stylesheet: %v, %v", theme, err)
	}
	home.Write(t, ".config/cloudcli/ide-theme.css", home.Read(t, theme[0]))
	return home, api
}

func patchOnly(t testing.TB, home *harness.Home, env ...string) string {
	t.Helper()
	return home.MustRun(t, "env", append(env, "CLOUDCLI_PATCH_ONLY=1", "cloudcli-start")...)
}

// notOK lists the features that do not apply, with their reasons.
func notOK(t testing.TB, home *harness.Home) map[string]string {
	t.Helper()
	result := home.Run(t, "cloudcli-patch", "check", "--json")
	features := gjson.Get(result.Stdout, "features").Array()
	if len(features) < 20 {
		t.Fatalf("check printed: %+v", result)
	}
	reasons := map[string]string{}
	for _, feature := range features {
		if feature.Get("state").Str != "ok" {
			reasons[feature.Get("id").Str] = feature.Get("detail").Str
		}
	}
	if (result.Code == 1) != strings.Contains(result.Stdout, `"missing"`) {
		t.Errorf("check exited %d with %v", result.Code, reasons)
	}
	return reasons
}

// files hashes each file of the package, but for its dependencies and the kit's stamp.
func files(t testing.TB, home *harness.Home) map[string]string {
	t.Helper()
	hashes := map[string]string{}
	pkg := os.DirFS(home.Package())
	err := fs.WalkDir(pkg, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Base(file) == "stamp.json" {
			return err
		}
		data, err := fs.ReadFile(pkg, file)
		hashes[file] = fmt.Sprintf("%.8x", sha256.Sum256(data))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return hashes
}

func wantFiles(t testing.TB, want, got map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files differ (-want +got):\n%s", diff)
	}
}

func entryChunk(t testing.TB, home *harness.Home) string {
	chunks, _ := filepath.Glob(filepath.Join(home.Package(), "dist", "assets", "index-*.js"))
	return slices.MaxFunc(chunks, func(a, b string) int { return len(home.Read(t, a)) - len(home.Read(t, b)) })
}

// converse holds one turn in a browser, and fails on any fault of a feature.
func converse(t *testing.T, server *harness.Server, api *mockapi.Server) *harness.Page {
	t.Helper()
	api.Script("good morning", mockapi.Say("and to you"))
	chat := server.Chat(t)
	chat.Turn("hello")
	server.Home.WaitGone(t, "--input-format")
	server.Get(t, "/api/projects") // it indexes the new transcript
	page := server.Open(t, harness.Desktop, "/session/"+chat.Session)
	page.WaitText(".chat-message.assistant", mockapi.DefaultText)
	page.Send("good morning")
	page.WaitText(".chat-message.assistant", "and to you")
	for _, text := range append(page.Errors(), server.Output()) {
		if strings.Contains(text, "own behaviour stands") || strings.Contains(text, "ReferenceError") {
			t.Errorf("a feature failed: %s", text)
		}
	}
	return page
}
