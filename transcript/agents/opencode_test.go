package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/agenttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func changedMessage(n int64, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(call(n).OpenCode())
}

// severalSteps is a message from before each call had its own. It has the tokens of its last step.
var severalSteps = changedMessage(7, `,"finish":"stop"`, "", `"total":7770,`, "", `"output":63`, `"output":70`)

var steps = []string{
	`{"type":"step-finish","tokens":{"input":1,"output":3,"reasoning":2,"cache":{"read":2}}}`,
	`{"type":"step-finish","tokens":{"input":700,"output":70,"reasoning":7,"cache":{"read":7000}}}`,
	`{"type":"text","text":"step-finish"}`,
}

func TestOpenCodesDatabase(t *testing.T) {
	root := filepath.Join(t.TempDir(), "odd ?#% name")
	db := agenttest.NewDatabase(t, filepath.Join(root, "opencode.db"))
	db.Session("z", "", "/p", start)
	db.Session("sub", "z", "/elsewhere", minute(1))
	db.Session("subsub", "sub", "/elsewhere", minute(1))
	db.Session("fork", "", "/p", minute(3))
	for i, m := range [][2]string{
		{"z", `{"role":"user","summary":{"diffs":[]}}`},
		{"z", call(1).OpenCode()},
		{"subsub", call(2).OpenCode()},
		{"fork", call(1).OpenCode()},
		{"fork", changedMessage(4, `"mode"`, `"summary":true,"mode"`)},
		{"z", changedMessage(5, `"output":45`, `"output":50`)}, // reasoning within the output
		{"z", changedMessage(6, `"zai"`, `"claude-agent"`)},
		{"z", severalSteps},
		{"z", `{"role":"assist`},
	} {
		db.Message(fmt.Sprint(i), m[0], minute(7), m[1])
	}
	for i, step := range steps {
		db.Part(fmt.Sprint(i), "7", step)
	}
	for _, n := range []int64{6, 8} { // the first mirrors a message
		db.Exec("INSERT INTO session_message VALUES (?1, 'z', 'assistant', 0, ?1, ?1, ?2)", minute(n), changedMessage(n, `"modelID":"m"`, `"model":{"id":"next"}`))
	}
	write(t, root, map[string]string{"other.db": strings.Repeat("another program's file", 100)})
	want := []string{"1 z /p reply m 100/1000/10", "2 z /p subagent m 200/2000/20", "4 fork /p compaction m 400/4000/40", "5 z /p reply m 500/5000/50",
		"7 z /p reply m 1/2/3", "7 z /p reply m 700/7000/70", "8 z /p reply next 800/8000/80", "1 damaged"}
	f := follow(OpenCode, root)
	f.want(t, "in the -wal file", want...)
	db.Close()
	f.want(t, "again", want...)
	follow(OpenCode, root).want(t, "closed", want...)
}

func TestOpenCodesDatabaseIsReadFromWhereItChanged(t *testing.T) {
	root := t.TempDir()
	db, f := agenttest.NewDatabase(t, filepath.Join(root, "opencode.db")), follow(OpenCode, root)
	stamp := func() any { files, _ := OpenCode.Find(root); return files[0].Stamp }
	read := func(what string, calls, found int) {
		t.Helper()
		if f.read(t); len(f.calls) != calls || f.found != found {
			t.Errorf("%s: %d calls, of which %d were read; want %d and %d", what, len(f.calls), f.found, calls, found)
		}
	}
	const unfinished = `{"role":"assistant","tokens":{"input":0,"output":0},"time":{"created":1}}`
	db.Session("s", "", "/p", start)
	db.Message("crashed", "s", time.Now().Add(-48*time.Hour), unfinished)
	db.Message("1", "s", time.Now(), call(1).OpenCode())
	db.Message("2", "s", time.Now(), unfinished)
	db.Message("3", "s", time.Now(), call(3).OpenCode())
	read("at first", 2, 2)
	before := stamp()
	db.Message("2", "s", time.Now(), call(2).OpenCode())
	if stamp() == before {
		t.Error("a change in the -wal file left the stamp as it was")
	}
	read("once a message has finished", 3, 2)
	read("with no change", 3, 1)
	db.Exec("DELETE FROM message WHERE id IN ('2', '3')")
	db.Message("4", "s", time.Now(), call(4).OpenCode())
	db.Message("5", "s", time.Now(), call(5).OpenCode())
	read("once the rows' numbers are reused", 5, 3)
}

func TestOpenCodesOlderFilesAreTheCallsThatItsDatabaseTookOver(t *testing.T) {
	files := map[string]string{
		"storage/session/p/z.json":   `{"directory":"/p","time":{"created":1}}`,
		"storage/session/p/sub.json": `{"parentID":"z"}`,
		"storage/message/z/0.json":   `{"role":"user"}`,
		"storage/message/z/1.json":   call(1).OpenCode(),
		"storage/message/sub/2.json": changedMessage(2, `"total":2220,`, "", `"zai"`, `"google"`),
		"storage/message/z/7.json":   severalSteps,
	}
	for i, step := range steps {
		files[fmt.Sprintf("storage/part/7/%d.json", i)] = step
	}
	want := []string{"1 z /p reply m 100/1000/10", "2 z /p subagent m 200/2000/20", "7 z /p reply m 1/2/3", "7 z /p reply m 700/7000/70"}
	check(t, OpenCode, files, want...)

	root := t.TempDir()
	write(t, root, files)
	db := agenttest.NewDatabase(t, filepath.Join(root, "opencode.db"))
	db.Message("1", "z", start, call(1).OpenCode())
	db.Message("7", "z", start, severalSteps)
	follow(OpenCode, root).want(t, "migrated", want...)
}

func TestADamagedDatabaseIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "opencode.db")
	db := agenttest.NewDatabase(t, path)
	for n := range int64(100) {
		db.Message(fmt.Sprint(n), "s", start, call(n+1).OpenCode())
	}
	db.Close()
	sound, err := os.ReadFile(path)
	must(t, err)
	const page = 4096
	failures := 0
	for at := 0; at < len(sound); at += page {
		must(t, os.WriteFile(path, slices.Concat(sound[:at], make([]byte, page), sound[at+page:]), 0o644))
		sessions, _, err := OpenCode.NewReader().Scan(t.Context(), transcript.File{Path: path}, nil, transcript.Position{})
		if err != nil {
			failures++
		} else if len(sessions) != 1 || len(sessions[0].Calls) != 100 {
			t.Errorf("without the page at %d, calls are lost in silence", at)
		}
	}
	if failures == 0 {
		t.Error("no damage was noticed")
	}
}
