package ledger_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLedger(t *testing.T) ledger.Ledger {
	dir := t.TempDir()
	return ledger.Ledger{File: filepath.Join(dir, "my data", "usage.db"), Projects: []string{filepath.Join(dir, "claude", "projects")}}
}

// say adds a reply to its session's file, and returns the path.
func say(t *testing.T, l ledger.Ledger, session string, after time.Duration, output int) string {
	path := filepath.Join(l.Projects[0], "-home-dev-shop", session+".jsonl")
	rows.Append(t, path, rows.Reply{Session: session, After: after, Output: output})
	return path
}

func outputOf(s *ledger.Snapshot) (output int64) {
	for _, session := range s.Sessions {
		for _, call := range session.Calls {
			output += call.Output
		}
	}
	return output
}

// wantOutput also wants one problem for each text given, holding that text.
func wantOutput(t *testing.T, l ledger.Ledger, q ledger.Query, want int64, problems ...string) *ledger.Snapshot {
	t.Helper()
	snapshot, err := l.Read(t.Context(), q)
	must(t, err)
	told := slices.EqualFunc(snapshot.Problems, problems, func(err error, text string) bool { return strings.Contains(err.Error(), text) })
	if got := outputOf(snapshot); got != want || !told || snapshot.Incomplete {
		t.Fatalf("output %d, want %d; problems %v, want %q; incomplete: %v", got, want, snapshot.Problems, problems, snapshot.Incomplete)
	}
	return snapshot
}

var all ledger.Query

func TestOnlyWhatWasAppendedIsRead(t *testing.T) {
	l := newLedger(t)
	path := say(t, l, "one", 0, 1)
	rows.Append(t, path, rows.Prompt(0, "/", strings.Repeat("x", 9000)), rows.Reply{ID: "middle", Output: 20}, rows.Prompt(0, "/", strings.Repeat("x", 9000)))
	wantOutput(t, l, all, 21)

	// A change in the middle, where no sample looks, shows whether that part is read again.
	text, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, bytes.Replace(text, []byte(`"output_tokens":20`), []byte(`"output_tokens":90`), 1), 0o600))
	say(t, l, "one", time.Second, 300)
	wantOutput(t, l, all, 321)
}

func TestAFileWithCRLineEndsIsFollowed(t *testing.T) {
	l := newLedger(t)
	path := filepath.Join(l.Projects[0], "-home-dev-shop", "one.jsonl")
	for i := range 2 {
		text := rows.Join(rows.Reply{After: time.Duration(i), Output: 1}, rows.Reply{After: time.Hour + time.Duration(i), Output: 1})
		rows.Append(t, path, strings.ReplaceAll(text, "\n", "\r"))
		wantOutput(t, l, all, int64(2*i+2))
	}
}

func TestTheStoreIsPrivateAndHoldsNoText(t *testing.T) {
	l := newLedger(t)
	say(t, l, "one", 0, 1)
	wantOutput(t, l, all, 1)
	stored, err := os.ReadFile(l.File)
	must(t, err)
	if bytes.Contains(stored, []byte("private words")) || !bytes.Contains(stored, []byte("/home/dev/shop")) {
		t.Error("the store should have the project's path and none of the conversation")
	}
	for _, path := range []string{l.File, filepath.Dir(l.File)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
}

func TestAReadCoversOnlyItsDirectories(t *testing.T) {
	work, home := newLedger(t), newLedger(t)
	home.File = work.File
	say(t, work, "w", 0, 1)
	say(t, home, "h", 0, 20)
	say(t, work, "copied", 0, 300)
	say(t, home, "copied", 0, 300)
	wantOutput(t, work, all, 301)
	wantOutput(t, home, all, 320)
	both := ledger.Ledger{File: work.File, Projects: slices.Concat(work.Projects, home.Projects, work.Projects)}
	wantOutput(t, both, all, 321)
	must(t, os.RemoveAll(work.Projects[0]))
	wantOutput(t, work, all, 301)
}

func TestASessionInTwoDirectoriesComesWhole(t *testing.T) {
	before, after := newLedger(t), newLedger(t)
	say(t, before, "moved", 0, 1)
	say(t, before, "ended", 0, 20)
	say(t, after, "moved", 2*time.Hour, 300)
	both := ledger.Ledger{File: before.File, Projects: slices.Concat(before.Projects, after.Projects)}
	wantOutput(t, both, ledger.Query{Since: rows.Start.Add(time.Hour)}, 301)
}

func TestALargeDirectoryIsFollowed(t *testing.T) {
	l := newLedger(t)
	const count = 1100 // more than one core's share, and several sessions to a shard
	for i := range count {
		say(t, l, fmt.Sprint("s", i), 0, 1)
	}
	wantOutput(t, l, all, count)
	must(t, os.Remove(say(t, l, "s0", 0, 1)))
	for i := 1; i < count; i += 100 {
		say(t, l, fmt.Sprint("s", i), time.Hour, 10_000)
	}
	wantOutput(t, l, ledger.Query{Since: rows.Start.Add(time.Minute)}, 11*10_001)
	wantOutput(t, l, all, count+11*10_000)
}

func TestASettledReadWritesNothing(t *testing.T) {
	l := newLedger(t)
	say(t, l, "one", 0, 1)
	// A file or directory that has only just changed is saved once more when it has been left alone.
	for before, tries := []byte(nil), 0; ; tries++ {
		wantOutput(t, l, all, 1)
		after := storedBytes(t, l)
		if bytes.Equal(before, after) {
			return
		}
		if before = after; tries > 10_000 {
			t.Fatal("every read writes")
		}
	}
}

func TestHistorySurvivesMovingTheDirectoryBehindALink(t *testing.T) {
	l := newLedger(t)
	real, err := filepath.EvalSymlinks(filepath.Dir(filepath.Dir(l.File)))
	must(t, err)
	l.Projects[0] = filepath.Join(real, "claude", "projects")
	deleted := say(t, l, "old", 0, 1)
	say(t, l, "new", 0, 20)
	wantOutput(t, l, all, 21)
	must(t, os.Remove(deleted))
	must(t, os.Rename(filepath.Join(real, "claude"), filepath.Join(real, "disk")))
	must(t, os.Symlink("disk", filepath.Join(real, "claude")))
	wantOutput(t, l, all, 21)
}

func TestQueries(t *testing.T) {
	l := newLedger(t)
	say(t, l, "early", 0, 1)
	say(t, l, "long", 0, 20)
	say(t, l, "long", 2*time.Hour, 300)
	since := rows.Start.Add(time.Hour)
	for range 2 { // from the files, then from the store
		wantOutput(t, l, ledger.Query{Since: since}, 320)
		wantOutput(t, l, ledger.Query{Session: "early"}, 1)
		wantOutput(t, l, ledger.Query{Since: since, Session: "early"}, 321)
	}
	say(t, l, "other", 0, 4000)
	say(t, l, "early", time.Second, 50_000)
	wantOutput(t, l, ledger.Query{Stored: true}, 321)
	wantOutput(t, l, ledger.Query{Session: "early"}, 50_001)
	wantOutput(t, l, ledger.Query{Stored: true}, 50_321)
	wantOutput(t, l, all, 54_321)
}

func TestADeadlineEndsTheWaitAndKeepsProgress(t *testing.T) {
	l := newLedger(t)
	say(t, l, "one", 0, 1)
	wantOutput(t, l, all, 1)
	say(t, l, "one", time.Second, 20)
	passed, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	if s, err := l.Read(passed, all); err != nil || !s.Incomplete || outputOf(s) != 1 {
		t.Fatalf("with no time to read: %+v, %v", s, err)
	}

	lock := flock.New(l.File + ".lock")
	must(t, lock.Lock())
	short, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if s, err := l.Read(short, all); err != nil || !s.Incomplete {
		t.Fatalf("while another holds the store: %+v, %v", s, err)
	}
	must(t, lock.Unlock())

	stopped, stop := context.WithCancel(t.Context())
	l.Progress = func(_, _ int64) { stop() }
	if _, err := l.Read(stopped, all); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	must(t, os.RemoveAll(l.Projects[0]))
	wantOutput(t, l, all, 21)
}

func TestReadingWorksWithNoWritablePlace(t *testing.T) {
	l := newLedger(t)
	l.File = filepath.Join(say(t, l, "one", 0, 1), "under a file", "usage.db")
	wantOutput(t, l, all, 1, "not saved")
}

func TestAStoreThatCannotBeWrittenIsStillRead(t *testing.T) {
	l := newLedger(t)
	deleted := say(t, l, "old", 0, 1)
	wantOutput(t, l, all, 1)
	must(t, os.Remove(deleted))
	say(t, l, "new", 0, 20)
	must(t, os.Remove(l.File+".lock"))
	must(t, os.Symlink("nowhere/lock", l.File+".lock"))
	wantOutput(t, l, all, 21, "not saved")
}

func TestAnUnreadableFileStopsNothing(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read any file")
	}
	l := newLedger(t)
	say(t, l, "one", 0, 1)
	closed := say(t, l, "two", 0, 20)
	must(t, os.Chmod(closed, 0))
	wantOutput(t, l, all, 1, "permission denied")
	must(t, os.Chmod(closed, 0o600))
	wantOutput(t, l, all, 21)
}

func TestDamagedLinesAreCountedOnce(t *testing.T) {
	l := newLedger(t)
	path := say(t, l, "one", 0, 1)
	for want := range int64(3) {
		for range 2 {
			if got := wantOutput(t, l, all, 1).Damaged[path]; got != want {
				t.Fatalf("%d damaged lines, want %d", got, want)
			}
		}
		rows.Append(t, path, `{"message":{"usage":`+"\n")
	}
}

func TestExportsMergeWithoutDoubleCounting(t *testing.T) {
	laptop, server := newLedger(t), newLedger(t)
	path := say(t, laptop, "both", 0, 1)
	say(t, server, "both", 0, 1)
	rows.Append(t, path, rows.Compaction(time.Minute), rows.CostState("both", `"m":{"inputTokens":5,"costUSD":0.5}`), rows.Reply{Session: "both", ID: "x", Output: 20,
		Usage: `,"speed":"fast","iterations":[{"type":"advisor_message","model":"m","input_tokens":4}]`})
	want := wantOutput(t, laptop, all, 21).Sessions
	wantOutput(t, server, all, 1)

	var export bytes.Buffer
	must(t, ledger.WriteExport(&export, want))
	for _, wantNew := range []int{1, 0} {
		sessions, err := ledger.ReadExport(strings.NewReader("\ufeff" + strings.ReplaceAll(export.String()+export.String(), "\n", "\r\n\r\n")))
		must(t, err)
		if added, _, err := server.Add(t.Context(), sessions); added != wantNew || err != nil {
			t.Fatalf("added %d, want %d: %v", added, wantNew, err)
		}
		if diff := cmp.Diff(want, wantOutput(t, server, all, 21).Sessions); diff != "" {
			t.Error(diff)
		}
	}

	good := export.String()
	for text, want := range map[string]string{
		"":                  "not an export",
		`{"daily":[]}`:      "not an export",
		good[:len(good)-10]: "ends at session 1 of 1",
		strings.Replace(good, `"format":1`, `"format":2`, 1):   "format 2",
		strings.Replace(good, `"output":20`, `"output":-2`, 1): "session 1 of the export is damaged",
	} {
		if _, err := ledger.ReadExport(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
