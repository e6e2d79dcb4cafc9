// Package usage tests cloudcli-usage against generated corpora, the real claude and ccusage.
package usage

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

const (
	command    = "cloudcli-usage"
	ledgerFile = ".local/share/cloudcli/usage.db"
)

func TestMain(m *testing.M) { harness.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newHome(t testing.TB) *harness.Home {
	home := harness.NewHomeNamed(t, "with spaces")
	home.Install(t, command)
	home.Env["TZ"] = "UTC"
	return home
}

// generate writes a corpus that ends now, and returns its true totals.
func generate(t testing.TB, dir string, megabytes, seed int, flags ...string) gjson.Result {
	t.Helper()
	args := append([]string{"testdata/gen-corpus", dir, fmt.Sprint("--mb=", megabytes), fmt.Sprint("--seed=", seed),
		"--end=" + time.Now().UTC().Format("2006-01-02T15:04")}, flags...)
	if out, err := exec.Command(harness.Need(t, "python3"), args...).CombinedOutput(); err != nil {
		t.Fatalf("gen-corpus: %v\n%s", err, out)
	}
	truth, err := os.ReadFile(filepath.Join(dir, "truth.json"))
	must(t, err)
	return gjson.ParseBytes(truth)
}

// A corpus is shared by tests that only read it.
type corpus struct {
	dir   string
	truth gjson.Result
}

var sharedCorpus = harness.Shared(func(t testing.TB) corpus {
	dir := harness.NewHome(t).Path("corpus")
	return corpus{dir, generate(t, dir, 60, 4)}
})

func homeWithCorpus(t testing.TB) (*harness.Home, gjson.Result) {
	home, c := newHome(t), sharedCorpus(t)
	home.Env["CLAUDE_CONFIG_DIR"] = c.dir
	return home, c.truth
}

func report(t testing.TB, home *harness.Home, args ...string) gjson.Result {
	t.Helper()
	return gjson.Parse(home.MustRun(t, command, append(args, "--json")...))
}

var figures = []string{"inputTokens", "outputTokens", "cacheCreationTokens", "cacheReadTokens", "totalCost"}

func wantFigures(t testing.TB, what string, got, want gjson.Result) {
	t.Helper()
	for _, key := range figures {
		if !want.Get(key).Exists() || math.Abs(got.Get(key).Num-want.Get(key).Num) > 1e-6 {
			t.Errorf("%s: %s is %s, want %s", what, key, got.Get(key).Raw, want.Get(key).Raw)
		}
	}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// ccusage is its native binary, without the Node launcher's start-up time.
func ccusage(t testing.TB) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(harness.Tool(t, pinned.CCUsage), "lib/node_modules/ccusage/node_modules/@ccusage/*/bin/ccusage"))
	if len(found) == 0 {
		t.Fatal("ccusage has no native binary for this platform")
	}
	must(t, os.Chmod(found[0], 0o755)) // as its launcher does
	return found[0]
}
