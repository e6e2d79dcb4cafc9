package usage

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
)

// BenchmarkUsage times the command beside ccusage on corpora of a new seed each run.
// USAGE_BENCH_10GB=1 adds one that needs 10 GB of disk and as much page cache.
func BenchmarkUsage(b *testing.B) {
	sizes := []int{10, 1000}
	if os.Getenv("USAGE_BENCH_10GB") != "" {
		sizes = append(sizes, 10_000)
	}
	for _, megabytes := range sizes {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			home, seed := newHome(b), rand.IntN(1e6)
			truth := harness.Corpus(b, home.Path(".claude"), megabytes, seed)
			wantFigures(b, fmt.Sprint("seed ", seed), report(b, home).Get("totals"), truth.Get("total"))
			besideCcusage(b, home)
		})
	}
	b.Run("50000files", func(b *testing.B) {
		home := newHome(b)
		for i := range 50_000 {
			session, ago := fmt.Sprintf("%036d", i), time.Duration(i)*100*time.Second
			rows.Append(b, home.Path(".claude/projects", fmt.Sprint("-home-dev-", i%100), session+".jsonl"),
				rows.Reply{Session: session, Directory: fmt.Sprint("/home/dev/", i%100), After: time.Since(rows.Start).Truncate(time.Second) - ago, Output: 100})
		}
		besideCcusage(b, home)
	})
}

func besideCcusage(b *testing.B, home *harness.Home) {
	peer := harness.CCUsage(b)
	syscall.Sync() // or the ledger's own syncs would wait for the corpus to reach the disk
	transcripts, err := filepath.Glob(home.Path(".claude/projects/*/*.jsonl"))
	must(b, err)
	path := transcripts[0]
	session := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	status := fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":"/","model":{"id":"claude-opus-5","display_name":"Opus 5"}}`, session, path)
	appendReply := func() {
		rows.Append(b, path, rows.Reply{Session: session, After: time.Since(rows.Start).Truncate(time.Millisecond), Output: 100})
	}

	b.Run("floor", func(b *testing.B) { floor(b, home.Path(".claude/projects")) })
	for _, work := range []struct {
		name   string
		before func()
		args   []string
	}{
		{"first", func() { must(b, os.RemoveAll(home.Path(ledgerFile))) }, []string{"daily", "--json", "--offline"}},
		{"daily", appendReply, []string{"daily", "--json", "--offline"}},
		{"session", appendReply, []string{"session", "--json", "--offline"}},
		{"blocks", appendReply, []string{"blocks", "--json", "--offline"}},
		{"statusline", appendReply, []string{"statusline", "--no-cache"}},
	} {
		b.Run(work.name, func(b *testing.B) {
			var ours, theirs timings
			for b.Loop() {
				for range 3 {
					for range 3 {
						work.before()
						ours.add(b, home, status, command, work.args...)
					}
					theirs.add(b, home, status, peer, append([]string{"claude"}, work.args...)...)
				}
			}
			b.ReportMetric(0, "ns/op")
			for name, t := range map[string]timings{"kit": ours, "ccusage": theirs} {
				b.ReportMetric(harness.Median(t.wall), name+"-ms")
				b.ReportMetric(harness.Median(t.cpu), name+"-cpu-ms")
				b.ReportMetric(harness.Median(t.memory), name+"-MiB")
			}
			b.ReportMetric(harness.Median(theirs.wall)/harness.Median(ours.wall), "x-faster")
		})
	}
}

type timings struct{ wall, cpu, memory []float64 }

func (t *timings) add(b *testing.B, home *harness.Home, input, program string, args ...string) {
	cmd := home.Command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	start := time.Now()
	must(b, cmd.Run())
	t.wall = append(t.wall, time.Since(start).Seconds()*1000)
	t.cpu = append(t.cpu, (cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds()*1000)
	// The peak is never below this test's own, which the child starts as a copy of.
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	t.memory = append(t.memory, peak)
}
