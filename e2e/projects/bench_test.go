package projects

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/gittest"
)

// BenchmarkWorktrees times the command beside two git calls for each path in turn.
func BenchmarkWorktrees(b *testing.B) {
	const repositories, checkoutsEach = 40, 5
	home := harness.NewHome(b)
	home.Install(b, "cloudcli-worktrees")
	var paths []string
	for r := range repositories {
		root := gittest.Init(b, home.Path(fmt.Sprint("repo", r)))
		paths = append(paths, root)
		for c := 1; c < checkoutsEach; c++ {
			paths = append(paths, gittest.Add(b, root, fmt.Sprint(root, ".wt-", c), fmt.Sprint("branch", c)))
		}
	}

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
