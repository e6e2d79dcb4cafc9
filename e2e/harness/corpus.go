package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

// Corpus fills a Claude Code configuration folder with 60 days of transcripts, and returns
// their true totals. A gigabyte takes about ten seconds. They end now, which makes them others
// each minute, so a test passes --end=YYYY-MM-DD: one seed then gives the same, moved by whole days.
func Corpus(t testing.TB, dir string, megabytes, seed int, flags ...string) gjson.Result {
	t.Helper()
	args := append([]string{filepath.Join(Root(t), "e2e/harness/testdata/gen-corpus"), dir, fmt.Sprint("--mb=", megabytes), fmt.Sprint("--seed=", seed),
		"--end=" + time.Now().UTC().Format("2006-01-02T15:04")}, flags...)
	if out, err := exec.Command(Need(t, "python3"), args...).CombinedOutput(); err != nil {
		t.Fatalf("gen-corpus: %v\n%s", err, out)
	}
	truth, err := os.ReadFile(filepath.Join(dir, "truth.json"))
	must(t, err)
	return gjson.ParseBytes(truth)
}

// CCUsage is the path of ccusage's native binary, without the Node launcher's start-up time.
func CCUsage(t testing.TB) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(Tool(t, pinned.CCUsage), "lib/node_modules/ccusage/node_modules/@ccusage/*/bin/ccusage"))
	if len(found) == 0 {
		t.Fatal("ccusage has no native binary for this platform")
	}
	must(t, os.Chmod(found[0], 0o755)) // as its launcher does
	return found[0]
}
