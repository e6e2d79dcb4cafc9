package agents

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/agenttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

var start = time.Date(2026, time.December, 1, 10, 0, 0, 0, time.UTC)

// call is made n minutes after the start, and has n hundred tokens of input, n thousand from the cache, and n tens of output.
func call(n int64) agenttest.Call {
	return agenttest.Call{ID: fmt.Sprint("call-", n), Model: "m", Time: minute(n), Input: 100 * n, CacheRead: 1000 * n, Output: 10 * n, Reasoning: n}
}

func minute(n int64) time.Time { return start.Add(time.Duration(n) * time.Minute) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
}

// A follower joins what scans find, as a ledger does.
type follower struct {
	agent     *transcript.Agent
	root      string
	positions map[string]transcript.Position
	calls     map[uint64]*transcript.Call
	owners    map[uint64]string
	sessions  map[string]*transcript.Session
	found     int // by the last read, with repeats
}

func follow(agent *transcript.Agent, root string) *follower {
	return &follower{agent, root, map[string]transcript.Position{}, map[uint64]*transcript.Call{}, map[uint64]string{}, map[string]*transcript.Session{}, 0}
}

func (f *follower) read(t testing.TB) *follower {
	t.Helper()
	files, problems := f.agent.Find(f.root)
	if f.found = 0; problems != nil {
		t.Fatal(problems)
	}
	reader := f.agent.NewReader()
	for _, file := range files {
		content, err := os.Open(file.Path)
		must(t, err)
		var sessions []transcript.Session
		sessions, f.positions[file.Path], err = reader.Scan(t.Context(), file, content, f.positions[file.Path])
		content.Close()
		must(t, err)
		for _, s := range sessions {
			f.add(s)
		}
	}
	return f
}

func (f *follower) add(s transcript.Session) {
	if f.sessions[s.ID] == nil {
		f.sessions[s.ID] = &transcript.Session{}
	}
	f.sessions[s.ID].MergeFacts(&s)
	for _, c := range s.Calls {
		f.found++
		held := f.calls[c.ID]
		if held == nil || held.Copied && !c.Copied || held.Copied == c.Copied && s.ID < f.owners[c.ID] {
			f.owners[c.ID] = s.ID
		}
		if held == nil {
			f.calls[c.ID] = &c
		} else {
			held.Merge(&c)
		}
	}
}

// lines are the calls as "MINUTE SESSION DIRECTORY SOURCE MODEL INPUT/READ/OUTPUT", and then the damage.
func (f *follower) lines() (lines []string) {
	for id, c := range f.calls {
		model := c.Model
		if model == "" {
			model = "(" + c.Requested + ")"
		}
		if c.Fast {
			model += " fast"
		}
		lines = append(lines, fmt.Sprintf("%d %s %s %s %s %d/%d/%d", int(c.Time.Sub(start).Minutes()), f.owners[id],
			f.sessions[f.owners[id]].Place.Directory, c.Source, model, c.Input, c.CacheRead, c.Output))
	}
	slices.Sort(lines)
	for _, position := range f.positions {
		if position.Damaged > 0 {
			lines = append(lines, fmt.Sprint(position.Damaged, " damaged"))
		}
	}
	return lines
}

func (f *follower) want(t *testing.T, how string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, f.read(t).lines()); diff != "" {
		t.Errorf("%s:\n%s", how, diff)
	}
}

// check wants the same calls from files as they are, as editors save them, and as they grow.
func check(t *testing.T, agent *transcript.Agent, files map[string]string, want ...string) {
	t.Helper()
	for how, change := range map[string]*strings.Replacer{
		"as written": strings.NewReplacer(),
		"CRLF":       strings.NewReplacer("\n", "\r\n"),
		"CR":         strings.NewReplacer("\n", "\r"),
		"spaced":     strings.NewReplacer("\n", "\n \n", `":`, `": `, `{"`, `{ "`),
	} {
		root, changed := t.TempDir(), maps.Clone(files)
		for name, text := range files {
			if strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".json") {
				if changed[name] = change.Replace(text); how == "CRLF" {
					changed[name] = "\ufeff" + changed[name]
				}
			}
		}
		write(t, root, changed)
		follow(agent, root).want(t, how, want...)
	}

	root := t.TempDir()
	growing, logs := follow(agent, root), map[string]string{}
	for name, text := range files {
		if strings.HasSuffix(name, ".jsonl") {
			logs[name] = text
		} else {
			write(t, root, map[string]string{name: text})
		}
	}
	for name, text := range logs {
		// A fork's copied rows are written at once.
		for end := strings.LastIndex(text, `"forked"`) + 1; end < len(text); end++ {
			if text[end] == '\n' || end%97 == 0 {
				write(t, root, map[string]string{name: text[:end]})
				if end > 0 && !strings.Contains(text[:end][strings.LastIndexByte(text[:end], '\n')+1:], `"forked"`) {
					growing.read(t)
				}
			}
		}
		write(t, root, map[string]string{name: text})
	}
	growing.want(t, "read as it grew", want...)
}

func TestRoots(t *testing.T) {
	roots := func(environ ...string) (all []string) {
		for _, agent := range All {
			for _, root := range agent.Roots(settings.FromEnviron(append(environ, "HOME=/h"))) {
				all = append(all, strings.TrimSpace(root.Path+" "+root.Variable))
			}
		}
		return all
	}
	if diff := cmp.Diff([]string{"/h/.claude/projects", "/h/.config/claude/projects", "/h/.codex", "/h/.gemini", "/h/.local/share/opencode",
		"/h/.kimi-code", "/h/.kimi", "/h/.qwen"}, roots()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"/c/projects CLAUDE_CONFIG_DIR", "/h/x CODEX_HOME", "/g/.gemini GEMINI_CLI_HOME", "/d/opencode", "/k KIMI_CODE_HOME", "/h/.kimi", "/r QWEN_RUNTIME_DIR"},
		roots("CLAUDE_CONFIG_DIR=/c", "CODEX_HOME=~/x", "GEMINI_CLI_HOME=/g", "XDG_DATA_HOME=/d", "OPENCODE_DB=beta.db", "KIMI_CODE_HOME=/k", "QWEN_HOME=/q", "QWEN_RUNTIME_DIR=/r")); diff != "" {
		t.Error(diff)
	}
	if got := roots("OPENCODE_DB=/o/mine.db"); !slices.Contains(got, "/o OPENCODE_DB") {
		t.Error(got)
	}
}

func TestACorpusGivesWhatWasBilled(t *testing.T) {
	home := t.TempDir()
	billed := agenttest.WriteCorpus(t, home, 2<<20, 1, start)
	for _, agent := range All[1:] {
		var sum transcript.Tokens
		for _, c := range follow(agent, agent.Roots(settings.FromEnviron([]string{"HOME=" + home}))[0].Path).read(t).calls {
			sum.Add(c.Tokens)
		}
		if want := billed[agent.Name]; sum != (transcript.Tokens{Input: want.Input, Output: want.Output, CacheRead: want.CacheRead}) || sum.Input == 0 {
			t.Errorf("%s: got %+v, want %+v", agent.Name, sum, want)
		}
	}
}

func TestDamageCostsOnlyItsLine(t *testing.T) {
	sound := call(1).Qwen("s", "/p")
	event, _, _ := strings.Cut(call(2).Qwen("s", "/p"), "\n")
	long := agenttest.QwenRow("x", "s", "/p", start, "tool_result", `,"text":"`+strings.Repeat("x", 600<<10)+`"`)
	root := t.TempDir()
	write(t, root, map[string]string{"projects/p/chats/s.jsonl": event[:len(event)-40] + "\n" +
		strings.Replace(event, ":2200", ":-5", 1) + "\n" +
		strings.Replace(event, ":2200", `:"many"`, 1) + "\n" +
		strings.Replace(event, ":2200", ":1e30", 1) + "\n" +
		strings.Replace(event, "2026-12-01T", "some day ", 1) + "\n" +
		long[:300] + event + "\n" + // a crash cut the line before it
		"\x00\x00\x00\n" + long + sound})
	follow(Qwen, root).want(t, "damaged", "1 s /p reply m 100/1000/10", "2 s /p reply m 200/2000/20", "6 damaged")
}

func FuzzScan(f *testing.F) {
	f.Add(codexMeta(0, `"id":"a"`) + call(1).CodexRecord("t", call(1)) + call(2).CodexCount(sum(1, 2)))
	f.Add(geminiStart("a", 0, "") + call(1).Gemini(""))
	f.Add(call(1).KimiRecord("a", "turn") + call(1).KimiStepEnd())
	f.Add(call(1).Qwen("s", "/p"))
	f.Add(call(1).OpenCode())
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, agent := range All[1:] {
			for _, name := range []string{"/sessions/p/chats/message/s/wire.jsonl", "/sessions/p/chats/message/s/m.json"} {
				sessions, end, err := agent.NewReader().Scan(t.Context(), transcript.File{Path: root + name}, strings.NewReader(text), transcript.Position{})
				if err != nil || end.Offset > int64(len(text)) {
					t.Fatal(agent.Name, err, end)
				}
				for _, s := range sessions {
					for _, c := range s.Calls {
						if s.ID == "" || c.Time.IsZero() || min(c.Input, c.Output, c.CacheRead, c.CacheWrite5m) < 0 {
							t.Errorf("%s: %q has %+v", agent.Name, s.ID, c)
						}
					}
				}
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	const size = 50 << 20
	home := b.TempDir()
	agenttest.WriteCorpus(b, home, size, 1, start)
	for _, agent := range All[1:] {
		b.Run(agent.Name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				follow(agent, agent.Roots(settings.FromEnviron([]string{"HOME=" + home}))[0].Path).read(b)
			}
		})
	}
}
