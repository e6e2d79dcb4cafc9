package ledger_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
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
	return ledger.Ledger{File: filepath.Join(dir, "my data", "usage.db"), Cache: filepath.Join(dir, "cache"),
		Projects: []string{filepath.Join(dir, "claude", "projects")}, Machine: "here"}
}

func recordOf(l ledger.Ledger) string { return filepath.Join(l.Dir(), "claude.jsonl") }

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

// storedFiles is the content of every file of the record and the index, by path.
func storedFiles(t *testing.T, l ledger.Ledger) map[string]string {
	files := map[string]string{}
	for _, pattern := range []string{l.Dir() + "/*", l.Cache + "/*/*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			files[path] = string(contentOf(t, path))
		}
	}
	return files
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
	stored := storedFiles(t, l)
	if all := fmt.Sprint(stored); strings.Contains(all, "private words") || !strings.Contains(stored[recordOf(l)], "/home/dev/shop") {
		t.Error("the store should have the project's path and none of the conversation")
	}
	for _, path := range append(slices.Collect(maps.Keys(stored)), l.Dir(), l.Cache) {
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
	const count = 1100 // more than one core's share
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
	for before, tries := map[string]string(nil), 0; ; tries++ {
		wantOutput(t, l, all, 1)
		after := storedFiles(t, l)
		if maps.Equal(before, after) {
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

func TestADeadlineEndsTheReadAndKeepsProgress(t *testing.T) {
	l := newLedger(t)
	say(t, l, "one", 0, 1)
	wantOutput(t, l, all, 1)
	say(t, l, "one", time.Second, 20)
	passed, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	if s, err := l.Read(passed, all); err != nil || !s.Incomplete || outputOf(s) != 1 {
		t.Fatalf("with no time to read: %+v, %v", s, err)
	}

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
	state := filepath.Join(l.Dir(), "claude.state")
	must(t, os.Remove(state))
	must(t, os.Symlink("nowhere/lock", state))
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

func TestAHeldLockDelaysAReadByLessThanTwoSeconds(t *testing.T) {
	l := newLedger(t)
	deleted := say(t, l, "old", 0, 1)
	wantOutput(t, l, all, 1)
	must(t, os.Remove(deleted))
	say(t, l, "new", 0, 20)
	lock, before := flock.New(filepath.Join(l.Dir(), "claude.state")), storedFiles(t, l)
	must(t, lock.Lock())
	// The clock in here moves only while the read waits.
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		if wantOutput(t, l, all, 21, "another process holds"); time.Since(start) >= 2*time.Second {
			t.Errorf("it waited %v", time.Since(start))
		}
		short, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if s, err := l.Read(short, all); err != nil || s.Incomplete || outputOf(s) != 21 || !errors.Is(s.Problems[0], ledger.ErrNotSaved) {
			t.Errorf("with a deadline: %+v, %v", s, err)
		}
	})
	if !maps.Equal(before, storedFiles(t, l)) {
		t.Error("it wrote without the lock")
	}
	must(t, lock.Unlock())
	wantOutput(t, l, all, 21)
}

func TestWhatIsKnownIsNotRecordedAgain(t *testing.T) {
	l := newLedger(t)
	path := say(t, l, "one", 0, 1)
	rows.Append(t, path, rows.Compaction(time.Minute), rows.CostState("one", `"m":{"inputTokens":5}`))
	want := wantOutput(t, l, all, 1).Sessions
	before := contentOf(t, recordOf(l))
	must(t, os.RemoveAll(l.Cache))
	if diff := cmp.Diff(want, wantOutput(t, l, all, 1).Sessions); diff != "" || !bytes.Equal(before, contentOf(t, recordOf(l))) {
		t.Errorf("after the index was built again:\n%s\n%s", diff, contentOf(t, recordOf(l)))
	}
}

func TestACopyIsKeptForEachFolderThatHasIt(t *testing.T) {
	first, second := newLedger(t), newLedger(t)
	second.File = first.File
	both := ledger.Ledger{File: first.File, Projects: slices.Concat(first.Projects, second.Projects)}
	for _, l := range []ledger.Ledger{first, second} {
		say(t, l, "copied", 0, 1)
		wantOutput(t, both, all, 1)
	}
	for _, l := range []ledger.Ledger{first, second} {
		must(t, os.RemoveAll(l.Projects[0]))
		wantOutput(t, l, all, 1)
	}
}

func TestARelaysRepliesCountApartAndCopiesOnce(t *testing.T) {
	reply := func(request string, after time.Duration, input, output int, more string) rows.Reply {
		if request != "" {
			more += fmt.Sprintf(`,"requestId":%q`, request)
		}
		return rows.Reply{ID: "same", After: after, Input: input, Output: output, Fields: more}
	}
	const day, side = 24 * time.Hour, `,"isSidechain":true`
	for name, c := range map[string]struct {
		rows []any
		want int64
	}{
		"a relay":                {[]any{reply("a", 0, 5, 1, ""), reply("a", 1, 5, 1, ""), reply("b", time.Second, 5, 1, ""), reply("c", day, 9, 20, "")}, 22},
		"no request ids":         {[]any{reply("", 0, 5, 1, ""), reply("", day, 9, 20, "")}, 20},
		"once without its id":    {[]any{reply("a", 0, 5, 20, ""), reply("", time.Second, 5, 1, "")}, 20},
		"fuller without its id":  {[]any{reply("a", 0, 5, 1, ""), reply("", time.Second, 9, 20, "")}, 20},
		"one of a relay's twice": {[]any{reply("a", 0, 5, 1, ""), reply("b", time.Second, 5, 20, ""), reply("", 0, 5, 20, "")}, 21},
		"replayed on the side":   {[]any{reply("a", 0, 5, 1, ""), reply("b", 0, 9, 1, side), reply("c", time.Minute, 5, 1, side)}, 1},
		"a relay's subagent":     {[]any{reply("a", 0, 5, 1, ""), reply("b", time.Second, 9, 20, side)}, 21},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				l := newLedger(t)
				for _, row := range c.rows {
					rows.Append(t, filepath.Join(l.Projects[0], "shop", "one.jsonl"), row)
					_, err := l.Update(t.Context())
					must(t, err)
				}
				wantOutput(t, l, all, c.want)
				wantOutput(t, ledger.Ledger{Projects: l.Projects}, all, c.want)
				slices.Reverse(c.rows)
			}
		})
	}
}

func TestBuildingTheIndexAgainDoesNotGrowTheRecord(t *testing.T) {
	l, other := newLedger(t), newLedger(t)
	other.Machine = "other"
	say(t, l, "both", 0, 1)
	say(t, other, "both", 0, 1)
	importInto(t, l, exportOf(t, other), ledger.Machines{})
	before := contentOf(t, recordOf(l))
	must(t, os.RemoveAll(l.Cache))
	if wantOutput(t, l, all, 1); !bytes.Equal(before, contentOf(t, recordOf(l))) {
		t.Errorf("the record is now\n%s", contentOf(t, recordOf(l)))
	}
}
