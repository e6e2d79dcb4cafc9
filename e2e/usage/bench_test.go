package usage

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/agenttest"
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
			besideCcusage(b, home, "claude")
		})
	}
	b.Run("1000MB-six-agents", func(b *testing.B) {
		home, seed := newHome(b), rand.IntN(1e6)
		output := harness.Corpus(b, home.Path(".claude"), 1000/6, seed).Get("total.outputTokens").Int()
		for _, billed := range agenttest.WriteCorpus(b, home.Path(), 1000/6*1e6, uint64(seed), time.Now()) {
			output += billed.Output
		}
		if got := report(b, home).Get("totals.outputTokens").Int(); got != output {
			b.Errorf("seed %d: output %d, want %d", seed, got, output)
		}
		besideCcusage(b, home)
	})
	b.Run("50000files", func(b *testing.B) {
		home := newHome(b)
		for i := range 50_000 {
			session, ago := fmt.Sprintf("%036d", i), time.Duration(i)*100*time.Second
			rows.Append(b, home.Path(".claude/projects", fmt.Sprint("-home-dev-", i%100), session+".jsonl"),
				rows.Reply{Session: session, Directory: fmt.Sprint("/home/dev/", i%100), After: time.Since(rows.Start).Truncate(time.Second) - ago, Output: 100})
		}
		besideCcusage(b, home, "claude")
	})
	b.Run("five-years", lastWeekAsHistoryGrows)
}

// lastWeekAsHistoryGrows has as many calls in a month as the corpus of 1 GB, and only the last month's transcripts.
func lastWeekAsHistoryGrows(b *testing.B) {
	const month, sessions, replies = 30 * 24 * time.Hour, 600, 40
	now := time.Since(rows.Start).Truncate(time.Second)
	var homes []*harness.Home
	for _, months := range []int{1, 60} {
		home := newHome(b)
		for ago := months - 1; ago >= 0; ago-- {
			must(b, os.RemoveAll(home.Path(".claude/projects")))
			for i := range sessions {
				session, start := fmt.Sprintf("%018d%018d", ago, i), now-time.Duration(ago)*month-time.Duration(i+1)*month/sessions
				var text []any
				for j := range replies {
					text = append(text, rows.Reply{Session: session, After: start + time.Duration(j)*time.Minute, Input: 5, Output: 700, Read: 90_000, Write: 2000})
				}
				rows.Append(b, home.Path(".claude/projects/-home-dev-shop", session+".jsonl"), text...)
			}
			home.MustRun(b, command, "record")
		}
		homes = append(homes, home)
	}
	syscall.Sync()
	var times [2]timings
	for b.Loop() {
		for range 50 {
			for i, home := range homes {
				appendReply(b, home.Path(".claude/projects/-home-dev-shop/one.jsonl"))
				times[i].add(b, home, "", command, "daily", "--last", "7", "--json")
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(harness.Median(times[0].wall), "one-month-ms")
	b.ReportMetric(harness.Median(times[1].wall), "five-years-ms")
}

func appendReply(b *testing.B, path string) {
	rows.Append(b, path, rows.Reply{Session: sessionOf(path), After: time.Since(rows.Start).Truncate(time.Millisecond), Output: 100})
}

func sessionOf(path string) string { return strings.TrimSuffix(filepath.Base(path), ".jsonl") }

// besideCcusage asks ccusage for the agent given, or else for all. The kit's reports cover all, as they do by default.
func besideCcusage(b *testing.B, home *harness.Home, agent ...string) {
	peer := harness.CCUsage(b)
	syscall.Sync() // or writing the corpus to the disk would slow what is timed
	transcripts, err := filepath.Glob(home.Path(".claude/projects/*/*.jsonl"))
	must(b, err)
	path := transcripts[0]
	status := fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":"/","model":{"id":"claude-opus-5","display_name":"Opus 5"}}`, sessionOf(path), path)
	reply := func() { appendReply(b, path) }
	works := []struct {
		name   string
		before func()
		args   []string
	}{
		{"first", func() { forget(b, home) }, []string{"daily", "--json", "--offline"}},
		{"daily", reply, []string{"daily", "--json", "--offline"}},
		{"session", reply, []string{"session", "--json", "--offline"}},
		{"blocks", reply, []string{"blocks", "--json", "--offline"}},
		{"statusline", reply, []string{"statusline", "--no-cache"}},
	}
	if len(agent) > 0 {
		b.Run("floor", func(b *testing.B) { floor(b, home.Path(".claude/projects")) })
	} else {
		works = works[:3]
	}
	b.Run("record", func(b *testing.B) {
		var ours timings
		for home.MustRun(b, command, "record"); b.Loop(); {
			reply()
			ours.add(b, home, "", command, "record", "--hook")
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(harness.Median(ours.wall), "kit-ms")
	})
	for _, work := range works {
		b.Run(work.name, func(b *testing.B) {
			var ours, theirs timings
			for b.Loop() {
				for range 3 {
					for range 3 {
						work.before()
						ours.add(b, home, status, command, work.args...)
					}
					theirs.add(b, home, status, peer, slices.Concat(agent, work.args)...)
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
