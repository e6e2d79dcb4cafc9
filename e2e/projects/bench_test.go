package projects

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
)

// makeCheckouts gives each of some repositories five checkouts.
func makeCheckouts(t testing.TB, home *harness.Home, repositories int) (paths []string) {
	for r := range repositories {
		root := gittest.Init(t, home.Path(fmt.Sprint("repo", r)))
		paths = append(paths, root)
		for c := 1; c < 5; c++ {
			paths = append(paths, gittest.Add(t, root, fmt.Sprint(root, ".wt-", c), fmt.Sprint("branch", c)))
		}
	}
	return paths
}

// BenchmarkWorktrees times the command beside two git calls for each path in turn.
func BenchmarkWorktrees(b *testing.B) {
	home := harness.NewHome(b)
	home.Install(b, "cloudcli-worktrees")
	paths := makeCheckouts(b, home, 40)

	var kit, git time.Duration
	for b.Loop() {
		start := time.Now()
		groups := home.MustRun(b, "cloudcli-worktrees", append([]string{"--json"}, paths...)...)
		kit += time.Since(start)
		equal(b, "checkouts", len(gjson.Get(groups, "repositories.#.checkouts|@flatten").Array()), len(paths))

		start = time.Now()
		for _, path := range paths {
			must(b, home.Command("git", "-C", path, "rev-parse", "--git-common-dir").Run())
			must(b, home.Command("git", "-C", path, "worktree", "list", "--porcelain").Run())
		}
		git += time.Since(start)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(kit.Seconds()*1000/float64(b.N), "kit-ms")
	b.ReportMetric(git.Seconds()*1000/float64(b.N), "git-ms")
	b.ReportMetric(float64(git)/float64(kit), "x-faster")
}

// BenchmarkPages times the requests behind CloudCLI's pages beside stock CloudCLI, on one set of transcripts.
func BenchmarkPages(b *testing.B) {
	for _, size := range []struct{ megabytes, repositories int }{{100, 4}, {1000, 40}} {
		b.Run(fmt.Sprint(size.megabytes, "MB"), func(b *testing.B) {
			kit, stock := newApp(b), newApp(b)
			harness.Corpus(b, kit.Home.Path(".claude"), size.megabytes, int(time.Now().Unix()%1000))
			longest, transcript := longestSession(b, kit.Home)
			for _, dir := range makeCheckouts(b, kit.Home, size.repositories) {
				kit.write(b, session{dir: dir, title: "A task"})
			}
			must(b, os.MkdirAll(stock.Home.Path(".claude"), 0o700))
			must(b, os.Symlink(kit.Home.Path(".claude", "projects"), stock.Home.Path(".claude", "projects")))
			// A first start indexes every transcript, and the two must not do that at once.
			began := time.Now()
			kit = kit.launch(b)
			kit.Get(b, "/api/projects")
			kitIndexed := time.Now()
			stock.Server = stock.Home.StartStock(b)
			stock.Get(b, "/api/projects")
			b.Logf("from a first start to the projects: kit %v, stock %v", kitIndexed.Sub(began), time.Since(kitIndexed))

			history := "/api/providers/sessions/" + longest + "/messages?limit=20&offset=0"
			for _, page := range []struct{ name, path string }{
				{"projects", "/api/projects"},
				{"conversations", "/api/providers/sessions/recent?limit=40"},
				{"longest-session", history},
				{"token-chip", "/api/providers/sessions/" + longest + "/token-usage"},
			} {
				b.Run(page.name, func(b *testing.B) { compareRequests(b, kit.Server, stock.Server, page.path, func() {}) })
			}
			b.Run("changed-session", func(b *testing.B) {
				compareRequests(b, kit.Server, stock.Server, history, func() { must(b, os.Chtimes(transcript, time.Now(), time.Now())) })
			})
		})
	}
}

func longestSession(t testing.TB, home *harness.Home) (id, path string) {
	files, _ := filepath.Glob(home.Path(".claude", "projects", "*", "*.jsonl"))
	var most int64
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Size() > most {
			id, path, most = strings.TrimSuffix(info.Name(), ".jsonl"), file, info.Size()
		}
	}
	t.Logf("the longest session has %d MB", most/1e6)
	return id, path
}

// compareRequests reports the first request apart, as it fills the caches.
func compareRequests(b *testing.B, kit, stock *harness.Server, path string, before func()) {
	milliseconds := func(server *harness.Server) float64 {
		before()
		start := time.Now()
		server.Get(b, path)
		return time.Since(start).Seconds() * 1000
	}
	kitFirst, stockFirst := milliseconds(kit), milliseconds(stock)
	var kitLater, stockLater []float64
	for b.Loop() {
		for range 9 {
			kitLater, stockLater = append(kitLater, milliseconds(kit)), append(stockLater, milliseconds(stock))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(kitFirst, "kit-first-ms")
	b.ReportMetric(stockFirst, "stock-first-ms")
	b.ReportMetric(harness.Median(kitLater), "kit-ms")
	b.ReportMetric(harness.Median(stockLater), "stock-ms")
}
