package launcher

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
)

// shellChecks runs what a shell launcher does at each start, before any patching.
func shellChecks(b *testing.B, home *harness.Home, entry string) {
	for _, module := range []string{"better-sqlite3", "bcrypt", "node-pty"} {
		home.MustRun(b, "node", "-e", "require(process.argv[1])", filepath.Join(home.Package(), "node_modules", module))
	}
	home.MustRun(b, "node", "--check", entry)
	for _, file := range []string{
		"providers/list/claude/claude-runtime.provider.js", "providers/list/claude/claude-sessions.provider.js",
		"providers/list/claude/claude-models.provider.js", "providers/list/claude/claude-session-synchronizer.provider.js",
		"websocket/services/chat-websocket.service.js", "file-tree/file-tree.service.js",
		"projects/services/projects-with-sessions-fetch.service.js",
	} {
		home.MustRun(b, "node", "--check", filepath.Join(home.Package(), "dist-server/server/modules", file))
	}
}

func BenchmarkStart(b *testing.B) {
	home, _ := newHome(b)
	home.Env["CLOUDCLI_PATCH_ONLY"] = "1"
	entry := entryChunk(b, home)
	var shell, fresh, unchanged time.Duration
	add := func(total *time.Duration, run func()) {
		began := time.Now()
		run()
		*total += time.Since(began)
	}
	start := func() { home.MustRun(b, "cloudcli-start") }
	const rounds = 7
	for range rounds * b.N {
		home.MustRun(b, "cloudcli-patch", "restore")
		add(&shell, func() { shellChecks(b, home, entry) })
		add(&fresh, start)
		add(&unchanged, start)
	}
	for name, total := range map[string]time.Duration{"shell": shell, "fresh": fresh, "unchanged": unchanged} {
		b.ReportMetric(total.Seconds()*1000/float64(rounds*b.N), name+"-ms")
	}
	b.ReportMetric(float64(shell)/float64(fresh), "fresh-x")
	b.ReportMetric(float64(shell)/float64(unchanged), "unchanged-x")
	b.ReportMetric(0, "ns/op")
}
