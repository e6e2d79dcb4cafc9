// Package usage tests cloudcli-usage against generated corpora, the real claude and ccusage.
package usage

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
)

const (
	command   = "cloudcli-usage"
	ledgerDir = ".local/share/cloudcli/usage.ledger"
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

// forget makes the next run a first one.
func forget(t testing.TB, home *harness.Home) {
	must(t, os.RemoveAll(home.Path(ledgerDir)))
	must(t, os.RemoveAll(home.Path(".cache/cloudcli/usage")))
}

// A corpus is shared by tests that only read it.
type corpus struct {
	dir   string
	truth gjson.Result
}

var sharedCorpus = harness.Shared(func(t testing.TB) corpus {
	dir := harness.NewHome(t).Path("corpus")
	return corpus{dir, harness.Corpus(t, dir, 60, 4, "--end=2026-12-31")}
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
