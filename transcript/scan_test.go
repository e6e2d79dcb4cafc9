package transcript_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

var mainFile = transcript.File{Folder: "-home-dev-shop", Session: "one", Main: true}

func scanFrom(t *testing.T, text string, from transcript.Position) ([]transcript.Session, transcript.Position) {
	t.Helper()
	sessions, end, err := new(transcript.Scanner).Scan(t.Context(), mainFile, strings.NewReader(text), from)
	if err != nil {
		t.Fatal(err)
	}
	return sessions, end
}

func scan(t *testing.T, lines ...any) ([]transcript.Session, transcript.Position) {
	t.Helper()
	return scanFrom(t, rows.Join(lines...), transcript.Position{})
}

func outputOf(sessions []transcript.Session) (output int64) {
	for _, s := range sessions {
		for _, call := range s.Calls {
			output += call.Output
		}
	}
	return output
}

func TestDamagedLinesAreCountedOnlyIfTheyCouldHoldACall(t *testing.T) {
	reply := rows.Reply{Output: 7}.String()
	for line, damaged := range map[string]int64{
		reply[:len(reply)/2]: 1,
		"\x00\x00\x00":       1,
		strings.Replace(reply, "private", `\q`, 1):                                                1,
		strings.Replace(reply, `"input_tokens":0`, `"input_tokens":-1`, 1):                        1,
		strings.Replace(reply, `"input_tokens":0`, `"input_tokens":"5"`, 1):                       1,
		strings.Replace(reply, `"input_tokens":0`, `"input_tokens":1e30`, 1):                      1,
		strings.Replace(reply, `"timestamp":"2026`, `"timestamp":"long ago`, 1):                   1,
		`{"type":"user","message":{"con`:                                                          0,
		`{"type":"user","message":{"con` + strings.Replace(reply, "}\n", `,"requestRef":"r"}`, 1): 1,
		" \r":   0,
		"[1,2]": 0,
	} {
		sessions, end := scan(t, line, "\n", rows.Reply{ID: "good", Output: 1})
		if outputOf(sessions) != 1 || end.Damaged != damaged {
			t.Errorf("%q: output %d, %d damaged, want 1 and %d", line, outputOf(sessions), end.Damaged, damaged)
		}
	}
}

func TestAnUnterminatedLineIsReadAgain(t *testing.T) {
	first, second := rows.Reply{ID: "a", Output: 1}.String(), rows.Reply{ID: "b", Output: 20}.String()
	for cut, want := range map[int]int64{40: 1, len(second) - 1: 21} {
		sessions, end := scan(t, first, second[:cut])
		if outputOf(sessions) != want || end.Offset != int64(len(first)) || end.Damaged != 0 {
			t.Errorf("cut at %d: output %d, %+v", cut, outputOf(sessions), end)
		}
		if sessions, _ = scanFrom(t, first+second, end); outputOf(sessions) != 20 {
			t.Errorf("cut at %d: the rest gave output %d", cut, outputOf(sessions))
		}
	}
}

func TestOtherLineEndsGiveTheSameSessions(t *testing.T) {
	text := rows.Join(rows.Prompt(0, "/home/dev/shop", strings.Repeat("x", 300<<10)), rows.Reply{ID: "a", Output: 1}, "torn\n",
		rows.Prompt(time.Hour, "/", ""), rows.CostState("one", `"m":{"outputTokens":1}`))
	want, _ := scan(t, text)
	for _, end := range []string{"\r", "\r\n", "\r\r"} {
		saved := "\ufeff" + strings.ReplaceAll(text, "\n", end)
		got, position := scan(t, saved)
		if diff := cmp.Diff(want, got); diff != "" || position.Damaged != 1 {
			t.Errorf("%q: %d damaged\n%s", end, position.Damaged, diff)
		}
		more := rows.Join(rows.Reply{ID: "b", Output: 20}, rows.Reply{ID: "c", Output: 300})
		if got, _ := scanFrom(t, saved+strings.Replace(more, "\n", end, 1), position); outputOf(got) != 320 {
			t.Errorf("%q: appended rows gave output %d", end, outputOf(got))
		}
	}
}

func TestLongLines(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	longReply := strings.Replace(rows.Reply{ID: "long", Output: 20}.String(), "private", long, 1)
	text := rows.Join(rows.Reply{ID: "a", Output: 1}, longReply, rows.Prompt(time.Hour, "/", long),
		rows.CostState("one", `"m":{"outputTokens":1}`), longReply[:2<<20], "\n", rows.Reply{ID: "c", Output: 300})
	sessions, end := scan(t, text)
	if outputOf(sessions) != 321 || end.Offset != int64(len(text)) || end.Damaged != 1 {
		t.Errorf("output %d, %+v", outputOf(sessions), end)
	}
	if at := sessions[0].CostState.Time; !at.Equal(rows.Start.Add(time.Hour)) {
		t.Errorf("the cost state is dated %v, not by the long row before it", at)
	}
}

func TestALongToolResultTakesNoMemory(t *testing.T) {
	text := rows.Join(rows.Reply{ID: "a", Output: 1}, `{"type":"user","message":"`, strings.Repeat("x", 100<<20), "\"}\n", rows.Reply{ID: "b", Output: 20})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	sessions, _ := scanFrom(t, text, transcript.Position{})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; outputOf(sessions) != 21 || allocated > 2<<20 {
		t.Errorf("output %d, %d bytes allocated", outputOf(sessions), allocated)
	}
}

func TestAReusedScannerForgetsTheLastUsage(t *testing.T) {
	// Each usage lands in the buffer exactly where the one before was.
	var scanner transcript.Scanner
	for _, output := range []int{1, 2} {
		content := strings.NewReader(rows.Reply{Output: output}.String())
		if sessions, _, _ := scanner.Scan(t.Context(), mainFile, content, transcript.Position{}); outputOf(sessions) != int64(output) {
			t.Errorf("output %d, want %d", outputOf(sessions), output)
		}
	}
}

func TestDirectoryIsTheFirstThatMatchesTheFolder(t *testing.T) {
	elsewhere, reply := rows.Prompt(0, "/other/machine", ""), rows.Reply{Directory: "/home/dev/shop/sub"}
	for want, text := range map[string]string{
		"/other/machine": rows.Join(elsewhere, reply),
		"/home/dev/shop": rows.Join(elsewhere, rows.Prompt(0, "/home/dev/shop", ""), rows.Prompt(0, "/home/dev-shop", ""), reply),
	} {
		if sessions, _ := scan(t, text); sessions[0].Place.Directory != want {
			t.Errorf("got %+v, want %s", sessions[0].Place, want)
		}
	}
}

func TestOnlyAForkedSessionInheritsItsTotal(t *testing.T) {
	for fields, forked := range map[string]bool{
		`,"requestSessionId":"parent"`:                                     true,
		`,"requestSessionId":"parent","forkedFrom":{"sessionId":"parent"}`: false,
	} {
		sessions, _ := scan(t, rows.Reply{Output: 1, Fields: fields})
		if len(sessions) != 2 || sessions[0].Forked != forked || len(sessions[0].Calls) != 0 || sessions[1].ID != "parent" || len(sessions[1].Calls) != 1 {
			t.Errorf("%s: %+v", fields, sessions)
		}
	}
}

func TestARecordedCallKeepsItsModelAcrossScans(t *testing.T) {
	sent := `{"attachment":{"type":"model_call","sent":{"model":"claude-opus-5"}},"type":"attachment"}` + "\n"
	came := `{"attachment":{"type":"model_call","came":{"usage":{"output_tokens":9}}},"type":"attachment","uuid":"u","timestamp":"2026-12-10T10:00:00Z"}`
	_, end := scan(t, sent)
	sessions, _ := scanFrom(t, sent+came, end)
	if call := sessions[0].Calls[0]; call.Model != "claude-opus-5" || call.Source != transcript.Compacting || call.Output != 9 {
		t.Errorf("%+v", call)
	}
}

type failingAt struct {
	io.ReaderAt
	offset int64
}

func (f failingAt) ReadAt(p []byte, offset int64) (int, error) {
	n, _ := f.ReaderAt.ReadAt(p[:max(min(int64(len(p)), f.offset-offset), 0)], offset)
	return n, io.ErrNoProgress
}

func TestAFailedReadKeepsWhatCameBefore(t *testing.T) {
	first := rows.Reply{ID: "a", Output: 1}.String()
	content := strings.NewReader(rows.Join(first, rows.Reply{ID: "b", Output: 20}))
	sessions, end, err := new(transcript.Scanner).Scan(t.Context(), mainFile, failingAt{content, int64(len(first) + 9)}, transcript.Position{})
	if !errors.Is(err, io.ErrNoProgress) || outputOf(sessions) != 1 || end.Offset != int64(len(first)) {
		t.Errorf("output %d, %+v, %v", outputOf(sessions), end, err)
	}
}

// FuzzScan checks that a file read in two parts gives what it gives in one.
func FuzzScan(f *testing.F) {
	f.Add(rows.Join(rows.Prompt(0, "/a", "hi"), rows.Reply{ID: "a", Output: 3}, rows.Reply{ID: "a", Output: 9}, "torn\n", rows.Compaction(time.Hour),
		rows.Reply{ID: "b", Usage: `,"iterations":[{"type":"advisor_message","input_tokens":4}]`, Fields: `,"requestSessionId":"p"`},
		rows.CostState("one", `"m":{"inputTokens":5}`)), uint16(400))
	f.Add(strings.Replace(rows.Join(rows.Reply{ID: "a"}, rows.Reply{ID: "b"}, rows.Reply{ID: "c"}), "\n", "\r", 2), uint16(300))
	f.Fuzz(func(t *testing.T, text string, cut uint16) {
		var scanner transcript.Scanner
		read := func(calls map[uint64]*transcript.Call, text string, from transcript.Position) transcript.Position {
			sessions, end, err := scanner.Scan(context.Background(), mainFile, strings.NewReader(text), from)
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range sessions {
				for _, call := range s.Calls {
					if calls[call.ID] == nil {
						calls[call.ID] = &call
					}
					calls[call.ID].Merge(&call)
				}
			}
			return end
		}
		whole, parts := map[uint64]*transcript.Call{}, map[uint64]*transcript.Call{}
		start := text[:min(int(cut), len(text))]
		read(whole, start, transcript.Position{}) // a line can be valid when cut and damaged when whole
		wantEnd := read(whole, text, transcript.Position{})
		gotEnd := read(parts, text, read(parts, start, transcript.Position{}))
		if diff := cmp.Diff(whole, parts); diff != "" || gotEnd.Offset != wantEnd.Offset || gotEnd.Damaged != wantEnd.Damaged {
			t.Errorf("%+v, want %+v\n%s", gotEnd, wantEnd, diff)
		}
	})
}
