package panel

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/cards"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func TestWindowWithoutTheMod(t *testing.T) {
	for name, c := range map[string]struct {
		environ, settings, model string
		context, compactedAt     int64
		want                     cards.Window
	}{
		"the model's":          {model: "claude-sonnet-5-6", want: cards.Window{Tokens: 1e6, OfModel: 1e6}},
		"capped":               {environ: "CLAUDE_CODE_DISABLE_1M_CONTEXT=1", model: "claude-sonnet-5-6", want: cards.Window{Tokens: 2e5, OfModel: 2e5, IsCapped: true}},
		"capped in settings":   {settings: `{"env":{"CLAUDE_CODE_DISABLE_1M_CONTEXT":"true"}}`, model: "claude-sonnet-5-6", want: cards.Window{Tokens: 2e5, OfModel: 2e5, IsCapped: true}},
		"set by the user":      {settings: `{"autoCompactWindow":300000}`, model: "claude-sonnet-5-6", want: cards.Window{Tokens: 3e5, OfModel: 1e6}},
		"seen to compact":      {model: "claude-sonnet-5-6", compactedAt: 368_000, want: cards.Window{Tokens: 368_000, OfModel: 1e6, CompactAt: 368_000}},
		"a long variant":       {model: "claude-opus-4-6", context: 250_000, want: cards.Window{Tokens: 1e6, OfModel: 1e6}},
		"a model nobody knows": {model: "other"},
	} {
		home := t.TempDir()
		transcripttest.Append(t, filepath.Join(home, ".claude", "settings.json"), c.settings)
		var session usage.Session
		if c.compactedAt > 0 {
			session.Compactions = []transcript.Compaction{{Auto: true, Before: c.compactedAt}, {Before: 50_000}}
		}
		p := readProfile(settings.FromEnviron([]string{"HOME=" + home}), []string{c.environ}, t.TempDir())
		if got := p.window(modReading{}, session, usage.Turn{Call: usage.Call{Model: c.model, Context: c.context}}, models.Builtin()); got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

// The clock is the test's, so hours pass at once.
func TestIdlePanelKeepsItsSessionAndSeesOthers(t *testing.T) {
	home, start := t.TempDir(), time.Now()
	reply := func(session string, at time.Time) {
		transcripttest.Append(t, filepath.Join(home, ".claude", "projects", "-src", session+".jsonl"), transcripttest.Reply{
			Session: session, Directory: "/src", After: at.Sub(transcripttest.Start), Write: 9, Usage: `,"cache_creation":{"ephemeral_1h_input_tokens":9}`,
		})
	}
	transcripttest.Append(t, filepath.Join(home, ".claude", "sessions", fmt.Sprint(os.Getpid(), ".json")),
		fmt.Sprintf(`{"pid":%d,"sessionId":"mine","cwd":"/src","entrypoint":"cli","startedAt":%d}`, os.Getpid(), start.UnixMilli()))
	reply("mine", start)
	p, err := Open(t.Context(), settings.FromEnviron([]string{"HOME=" + home}), Config{Target: Target{PID: os.Getpid()}, ReplyRows: 12, Refresh: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	at := func(later time.Duration) cards.View {
		now := start.Add(later)
		for p.update(t.Context(), now); p.isBehind || !p.nextRefresh.After(now); {
			p.update(t.Context(), now)
		}
		return p.view(now)
	}
	if v := at(0); v.Cache.Lifetime != time.Hour || len(v.History) != 1 {
		t.Errorf("at the start: %+v", v)
	}
	if p.update(t.Context(), start) {
		t.Error("a redraw with nothing new")
	}
	if p.tick(start) != busyTick || p.tick(start.Add(time.Minute)) != idleTick {
		t.Error("want quick looks just after a reply, and then slow ones")
	}
	for i, later := range []time.Duration{2 * time.Minute, 3 * time.Hour} {
		reply(fmt.Sprint("other", i), start.Add(later))
		if v := at(later); v.SessionID != "mine" || len(v.History) != i+2 || !v.EndedAt.IsZero() {
			t.Errorf("after %v: session %s of %d", later, v.SessionID, len(v.History))
		}
	}
}

func TestClaudeCodesHigherCountShowsOnceTheRowsAreIn(t *testing.T) {
	home, start := t.TempDir(), transcripttest.Start
	s := settings.FromEnviron([]string{"HOME=" + home})
	p, err := Open(t.Context(), s, Config{Target: Target{PID: os.Getpid(), Directory: "/src"}})
	if err != nil {
		t.Fatal(err)
	}
	count := func(usd string) {
		os.Remove(state.For(s).Report(os.Getpid()))
		transcripttest.Append(t, state.For(s).Report(os.Getpid()), `{"session":"mine","usage":{"cost":{"usd":`+usd+`}}}`)
	}
	spendADollar := func() {
		transcripttest.Append(t, filepath.Join(home, ".claude", "projects", "-src", "mine.jsonl"), transcripttest.Reply{Session: "mine", Model: "claude-sonnet-5", Output: 100_000})
	}
	wantAt := func(second int, usd float64) {
		t.Helper()
		now := start.Add(time.Duration(second) * time.Second)
		for p.update(t.Context(), now); p.isBehind; {
			p.update(t.Context(), now)
		}
		if got := p.view(now).UnrecordedUSD; got != usd {
			t.Errorf("at second %d: got %v, want %v", second, got, usd)
		}
	}
	count("1.01")
	wantAt(0, 0) // its row is on the way
	spendADollar()
	wantAt(1, 0)
	wantAt(10, 0)
	count("1.5")
	wantAt(11, 0)
	wantAt(20, 0.5)
}

func TestLimitToastsComeOncePerSessionAndPaceOncePerDay(t *testing.T) {
	s := settings.FromEnviron([]string{"HOME=" + t.TempDir()})
	now := time.Date(2027, 1, 20, 15, 0, 0, 0, time.UTC)
	for minute, percent := range []float64{40, 85} {
		reading := limits.Limit{Kind: limits.SevenDays, Percent: percent, ResetsAt: now.Add(time.Hour)}
		if err := state.For(s).Limits().Save([]limits.Limit{reading}, now.Add(time.Duration(minute-5)*time.Minute)); err != nil {
			t.Fatal(err)
		}
	}
	var counts []int
	for _, pid := range []int{os.Getpid(), os.Getpid(), os.Getppid()} {
		p, err := Open(t.Context(), s, Config{Target: Target{PID: pid}})
		if err != nil {
			t.Fatal(err)
		}
		p.fromMod.Session = "id"
		counts = append(counts, len(p.frame("", now).Toasts))
	}
	if !slices.Equal(counts, []int{2, 0, 1}) {
		t.Errorf("toasts in a session, in it again, and in another: %v", counts)
	}
}

func TestSlowRefreshStillMovesTheClockAndKeepsTheModInformed(t *testing.T) {
	p, err := Open(t.Context(), settings.FromEnviron([]string{"HOME=" + t.TempDir(), "SLOW_REFRESH=3600"}), Config{Target: Target{SessionID: "id"}, ReplyRows: 12})
	if err != nil {
		t.Fatal(err)
	}
	start := transcripttest.Start
	for p.update(t.Context(), start); p.nextRefresh.IsZero(); {
		p.update(t.Context(), start)
	}
	p.fromMod.Session = "id"
	var feed strings.Builder
	mod := newModWriter(&feed)
	for now := start; now.Before(start.Add(10 * time.Minute)); now = now.Add(10 * time.Second) {
		if p.update(t.Context(), now) {
			mod.send(p.frame("", now), now)
		}
	}
	if frames := strings.Count(feed.String(), "\n"); frames != 10 || strings.Contains(feed.String(), "stopped") || !p.history.readAt.Equal(start) {
		t.Errorf("%d frames in ten minutes, read at %v, want one a minute and no second read", frames, p.history.readAt)
	}
}

func TestDoctorPointsToClaudeCodesOwnRemoteControl(t *testing.T) {
	s := settings.FromEnviron([]string{"HOME=" + t.TempDir(), "CLAUDE_PANEL_REMOTE_CONTROL=true"})
	for _, want := range []part.Status{part.Warn, part.OK} {
		checks := Doctor(t.Context(), s)
		if !slices.ContainsFunc(checks, func(c part.Check) bool { return c.Name == "Remote Control" && c.Status == want }) {
			t.Errorf("want %v in %+v", want, checks)
		}
		transcripttest.Append(t, s.ClaudeSettingsFile(), `{"remoteControlAtStartup":true}`)
	}
}

func TestAShortenedIDNamesItsSession(t *testing.T) {
	home := t.TempDir()
	for _, id := range []string{"37a8e677-5e21f3d4", "38385754-4bd03f25"} {
		transcripttest.Append(t, filepath.Join(home, ".claude", "projects", "-src", id+".jsonl"), transcripttest.Reply{Session: id, Output: 1})
	}
	s := settings.FromEnviron([]string{"HOME=" + home})
	for name, want := range map[string]string{"5e21f3d4": "37a8e677-5e21f3d4", "383": "38385754-4bd03f25", "to-come": "to-come"} {
		p, err := Open(t.Context(), s, Config{Target: Target{SessionID: name}})
		if err != nil {
			t.Fatal(err)
		}
		if p.look(transcripttest.Start); p.sessionID != want {
			t.Errorf("%s: got %s, want %s", name, p.sessionID, want)
		}
	}
	if _, err := Open(t.Context(), s, Config{Target: Target{SessionID: "3"}}); !strings.Contains(fmt.Sprint(err), "2 sessions match") {
		t.Errorf("an id that fits both: got %v", err)
	}
}
