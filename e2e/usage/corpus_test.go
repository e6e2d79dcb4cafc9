package usage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func TestACorpusGivesItsTruthByDayModelAndProject(t *testing.T) {
	home, truth := homeWithCorpus(t)
	for _, pass := range []string{"first run", "from the ledger"} {
		daily := report(t, home)
		wantFigures(t, pass, daily.Get("totals"), truth.Get("total"))
		if got, want := len(daily.Get("daily").Array()), len(truth.Get("daily").Map()); got != want {
			t.Errorf("%d days, want %d", got, want)
		}
		for _, day := range daily.Get("daily").Array() {
			want := truth.Get("daily").Map()[day.Get("date").Str]
			wantFigures(t, day.Get("date").Str, day, want)
			for model, sum := range sumBy(day.Get("modelBreakdowns"), "modelName", func(name string) string { return strings.TrimSuffix(name, "-fast") }) {
				wantFigures(t, day.Get("date").Str+" "+model, sum, want.Get("models").Map()[model])
			}
		}
	}
	for _, project := range report(t, home, "projects").Get("projects").Array() {
		var want []string
		for _, directory := range project.Get("directories").Array() {
			want = append(want, truth.Get("projects").Map()[directory.Str].Raw)
		}
		wantFigures(t, project.Get("path").Str, project, sumBy(gjson.Parse("["+strings.Join(want, ",")+"]"), "none", strings.TrimSpace)[""])
		if strings.Contains(project.Get("path").Str, "worktrees") {
			t.Errorf("%s is not folded into its repository", project.Get("path"))
		}
	}
	if check := report(t, home, "prices", "--check"); check.Get("totals.differing").Int() != 0 || check.Get("comparisons.#").Int() == 0 {
		t.Errorf("prices --check: %s", check.Get("totals"))
	}
}

func sumBy(items gjson.Result, key string, group func(string) string) map[string]gjson.Result {
	sums := map[string]map[string]float64{}
	for _, item := range items.Array() {
		name := group(item.Get(key).Str)
		if sums[name] == nil {
			sums[name] = map[string]float64{}
		}
		for _, figure := range figures {
			sums[name][figure] += item.Get(figure).Num
		}
		sums[name]["totalCost"] += item.Get("cost").Num
	}
	results := map[string]gjson.Result{}
	for name, sum := range sums {
		text, _ := json.Marshal(sum)
		results[name] = gjson.ParseBytes(text)
	}
	return results
}

func TestTwentyProcessesAndKillsCountEachCallOnce(t *testing.T) {
	home, truth := homeWithCorpus(t)
	// The kills are spread over a first run, however long that takes here.
	start := time.Now()
	report(t, home)
	whole := time.Since(start)
	for tenth := range 12 {
		forget(t, home)
		victim := harness.Start(t, home.Command(command))
		time.Sleep(whole * time.Duration(tenth) / 11)
		victim.Cmd.Process.Kill()
		victim.Wait(t)
		wantFigures(t, fmt.Sprint("after kill ", tenth), report(t, home).Get("totals"), truth.Get("total"))
	}

	forget(t, home)
	var running []*harness.Process
	for range 20 {
		running = append(running, harness.Start(t, home.Command(command, "--json")))
	}
	running[0].Cmd.Process.Kill()
	for i, process := range running[1:] {
		result := process.Wait(t)
		wantFigures(t, fmt.Sprint("process ", i), gjson.Get(result.Stdout, "totals"), truth.Get("total"))
		// On a slow machine, the last in the queue report without saving.
		if strings.Contains(result.Stderr, "ledger") && !strings.Contains(result.Stderr, "another process holds") {
			t.Error(result.Stderr)
		}
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	home, truth := homeWithCorpus(t)
	// A limit on the size of files fails writes as a full disk does: at once, and after some lines.
	for _, blocks := range []string{"0", "9", "17", "64"} {
		result := home.Run(t, "sh", "-c", "ulimit -f "+blocks+"; exec "+command+" --json")
		wantFigures(t, "with no room", gjson.Get(result.Stdout, "totals"), truth.Get("total"))
		wantText(t, result.Stderr, "the ledger was not saved")
	}
	again := home.Run(t, command, "--json")
	if wantFigures(t, "with room again", gjson.Get(again.Stdout, "totals"), truth.Get("total")); strings.Contains(again.Stderr, "ledger") {
		t.Errorf("with room again: %s", again.Stderr)
	}
	if result := home.Run(t, "sh", "-c", "ulimit -f 0; exec "+command+" export"); !strings.Contains(result.Stdout, `"calls"`) {
		t.Errorf("the ledger cannot be read on a full disk: %s", result.Stderr)
	}
}

func TestExportAndImport(t *testing.T) {
	laptop, truth := homeWithCorpus(t)
	server := newHome(t)
	export := server.Write(t, "laptop.jsonl", laptop.MustRun(t, command, "export"))
	calls := truth.Get("total.calls").Int() - truth.Get("sources.advisor.calls").Int()
	wantText(t, server.MustRun(t, command, "import", export), fmt.Sprintf("New calls: %d. Already known: 0.", calls))
	wantText(t, server.MustRun(t, "sh", "-c", command+` import - < "$0"`, export), "New calls: 0.")
	wantFigures(t, "imported", report(t, server).Get("totals"), truth.Get("total"))
}

func TestJSONIsThatOfCcusage(t *testing.T) {
	home, peer := newHome(t), harness.CCUsage(t)
	now := time.Now().UTC().Truncate(time.Second)
	harness.Corpus(t, home.Path(".claude"), 8, 3, "--plain", "--end="+now.AddDate(0, 0, -2).Format(time.DateOnly))
	for _, ago := range []time.Duration{50 * time.Minute, 20 * time.Minute, 5 * time.Minute} { // the active block
		rows.Append(t, home.Path(".claude/projects/-home-dev-shop/one.jsonl"), rows.Reply{After: now.Sub(rows.Start) - ago, Input: 30, Output: 4000, Read: 50_000})
	}
	// ccusage dates a reply in an old transcript by its last row, seconds after the first.
	files, _ := transcript.Find(home.Path(".claude/projects"))
	for _, file := range files {
		if text, _ := os.ReadFile(file.Path); bytes.Contains(text, []byte(`"version":"2.1.70"`)) {
			must(t, os.Remove(file.Path))
		}
	}
	config := home.Write(t, "ccusage.json", `{"defaults":{"timezone":"Asia/Tokyo","order":"asc"},"commands":{"weekly":{"order":"desc","startOfWeek":"friday"}}}`)
	since := now.AddDate(0, 0, -20)
	for _, args := range [][]string{
		{"daily"}, {"daily", "-i"}, {"daily", "-p=-home-dev-shop-api", "-o", "desc"}, {"daily", "-s", "20990101"}, {"daily", "--last", "9"},
		{"daily", "-z", "America/Los_Angeles", "-s", since.Format("20060102"), "-u", since.AddDate(0, 0, 9).Format(time.DateOnly)},
		{"weekly"}, {"weekly", "-w", "monday", "--last", "3"}, {"weekly", "--config", config}, {"monthly"},
		{"blocks", "-t", "max"}, {"blocks", "-r", "-n", "3"}, {"blocks", "-a", "-t", "500000"},
	} {
		args = append([]string{"claude"}, append(args, "--json", "--offline")...)
		sameJSON(t, strings.Join(args, " "), gjson.Parse(home.MustRun(t, command, args...)), gjson.Parse(home.MustRun(t, peer, args...)))
	}

	// ccusage splits a workflow's agents off their session, so only the shape can be held against it.
	theirs := gjson.Parse(home.MustRun(t, peer, "claude", "session", "--json", "--offline"))
	ours := report(t, home, "session")
	sameJSON(t, "session totals", ours.Get("totals"), theirs.Get("totals"))
	for key := range theirs.Get("sessions.0").Map() {
		if ours.Get("sessions.0."+key).Type != theirs.Get("sessions.0."+key).Type {
			t.Errorf("sessions lack %s", key)
		}
	}
}

// sameJSON lets ours have more keys, list models in another order, and be read a minute apart.
func sameJSON(t *testing.T, path string, ours, theirs gjson.Result) {
	t.Helper()
	key := path[strings.LastIndex(path, ".")+1:]
	switch {
	case key == "projection" || key == "tokenLimitStatus":
		if ours.Get("@keys.#").Int() != theirs.Get("@keys.#").Int() || ours.Get("limit").Raw != theirs.Get("limit").Raw {
			t.Errorf("%s: %s, ccusage has %s", path, ours.Raw, theirs.Raw)
		}
	case theirs.IsObject():
		for key, value := range theirs.Map() {
			sameJSON(t, path+"."+key, ours.Map()[key], value)
		}
	case theirs.IsArray() && ours.IsArray() && len(ours.Array()) == len(theirs.Array()):
		for i, value := range theirs.Array() {
			match := ours.Array()[i]
			if key == "modelsUsed" || key == "models" {
				match = ours.Get("#(==" + value.Raw + ")")
			}
			sameJSON(t, fmt.Sprint(path, ".", i), match, value)
		}
	case !ours.Exists() || ours.Type != theirs.Type || ours.Str != theirs.Str || theirs.IsArray() || math.Abs(ours.Num-theirs.Num) > 1e-6:
		t.Errorf("%s: %.200s, ccusage has %.200s", path, ours.Raw, theirs.Raw)
	}
}
