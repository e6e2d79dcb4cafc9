package panel_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// BenchmarkPanel runs on a gigabyte of transcripts, of a new seed each time.
func BenchmarkPanel(b *testing.B) {
	home, api := newClaudeHome(b)
	harness.Corpus(b, home.Path(".claude"), 1000, rand.IntN(1e6))
	home.Write(b, ".claude/settings.json", `{"cleanupPeriodDays":365}`)
	home.MustRun(b, "cloudcli-panel", "hook", "sync")
	syscall.Sync() // or writing the corpus to the disk would slow what is timed

	b.Run("hook", func(b *testing.B) { benchmarkHook(b, home) })
	b.Run("sidebar", func(b *testing.B) { benchmarkSidebar(b, home, api) })
}

func benchmarkHook(b *testing.B, home *harness.Home) {
	peer := harness.CCUsage(b)
	var ours, theirs []float64
	for b.Loop() {
		for range 3 {
			for range 7 {
				spend(b, home, "current", home.Project, time.Now(), 0.01)
				ours = append(ours, milliseconds(func() { heard(b, home, "current") }))
			}
			theirs = append(theirs, milliseconds(func() { home.MustRun(b, peer, "claude", "daily", "--json", "--offline") }))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(harness.Median(ours), "kit-ms")
	b.ReportMetric(harness.Median(theirs), "ccusage-ms")
	b.ReportMetric(harness.Median(theirs)/harness.Median(ours), "x-faster")
}

// benchmarkSidebar times a reply from the API's answer to the real Claude Code's screen, and then watches the feed idle.
func benchmarkSidebar(b *testing.B, home *harness.Home, api *mockapi.Server) {
	claude := openPane(b, home, 180, 60, "claude")
	claude.WaitFor("Usage +live")
	var delays []float64
	for b.Loop() {
		for range 9 {
			reply, gate := len(delays)+1, mockapi.NewGate()
			marker := fmt.Sprintf("ask-%d-now", reply)
			api.Script(marker, mockapi.Answer(mockapi.Hold(gate), mockapi.Text("done")))
			claude.Say(marker)
			gate.Wait(b)
			delays = append(delays, milliseconds(func() {
				gate.Release()
				claude.WaitFor(fmt.Sprintf("· %d repl", reply))
			}))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(harness.Median(delays), "reply-ms")
	b.ReportMetric(slices.Max(delays), "slowest-reply-ms")

	const idle = time.Minute
	proc := fmt.Sprint("/proc/", home.Processes("cloudcli-panel feed")[0].PID)
	if _, err := os.Stat(proc); err != nil {
		return // macOS
	}
	time.Sleep(time.Second)
	before := cpuTime(proc)
	time.Sleep(idle)
	b.ReportMetric(100*float64(cpuTime(proc)-before)/float64(idle), "idle-%cpu")
	status, _ := os.ReadFile(proc + "/status")
	for field, unit := range map[string]string{"VmRSS:": "idle-MiB", "VmHWM:": "peak-MiB"} {
		var kibibytes float64
		_, rest, _ := strings.Cut(string(status), field)
		fmt.Sscan(rest, &kibibytes)
		b.ReportMetric(kibibytes/1024, unit)
	}
}

func cpuTime(proc string) (total time.Duration) {
	threads, _ := filepath.Glob(proc + "/task/*/schedstat")
	for _, thread := range threads {
		var running time.Duration
		text, _ := os.ReadFile(thread)
		fmt.Sscan(string(text), &running)
		total += running
	}
	return total
}

func milliseconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds() * 1000
}
