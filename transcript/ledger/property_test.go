package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

// randomRow draws from few ids, so that calls collide: fuller, earlier, or under another session.
func randomRow(random *rand.Rand) string {
	session, after := fmt.Sprint("s", random.IntN(3)), time.Duration(random.IntN(50))*time.Hour
	switch random.IntN(12) {
	case 0:
		return rows.CostState(session, fmt.Sprintf(`"claude-opus-5":{"outputTokens":%d}`, random.IntN(4)))
	case 1:
		return rows.Prompt(after, "/home/dev/shop", "go on")
	case 2:
		return "torn\n"
	}
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	return rows.Reply{ID: fmt.Sprint(random.IntN(25)), Session: session, After: after, Input: random.IntN(3), Output: random.IntN(3),
		Usage:  pick("", "", `,"speed":"fast"`, `,"iterations":[{"type":"compaction","input_tokens":9}]`),
		Fields: pick("", "", `,"isSidechain":true`, `,"requestRef":"r"`, `,"requestId":"a"`, `,"requestId":"b"`, `,"requestSessionId":"s0"`)}.String()
}

func TestAnyOrderOfChangesEndsAtOneFreshReadOfAllLinesSeen(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		l, archive := newLedger(t), ledger.Ledger{}
		folder := filepath.Join(l.Projects[0], "-home-dev-shop")
		anyFile := func() string { return filepath.Join(folder, fmt.Sprintf("s%d.jsonl", random.IntN(4))) }
		unwritten := map[string]string{} // the rest of a row that is half written
		var kept *ledger.Snapshot

		for step := range 40 {
			path := anyFile()
			rows.Append(t, path)
			text, err := os.ReadFile(path)
			must(t, err)
			switch random.IntN(12) {
			case 0:
				must(t, os.Remove(path))
			case 1:
				must(t, os.Rename(path, anyFile()))
			case 2:
				must(t, os.WriteFile(anyFile(), text, 0o600))
			case 3:
				must(t, os.Truncate(path, int64(random.IntN(len(text)+1))))
			case 4:
				must(t, os.WriteFile(path, []byte(randomRow(random)+string(text)), 0o600))
			default:
				more := unwritten[path] + randomRow(random) + randomRow(random)
				cut := len(more) - random.IntN(2)*random.IntN(len(more))
				rows.Append(t, path, more[:cut])
				unwritten[path] = more[cut:]
			}
			if random.IntN(3) > 0 && step < 39 {
				continue
			}
			archive.Projects = append(archive.Projects, t.TempDir())
			must(t, os.CopyFS(archive.Projects[len(archive.Projects)-1], os.DirFS(l.Projects[0])))
			kept, err = l.Read(t.Context(), all)
			must(t, err)
		}

		fresh, err := archive.Read(t.Context(), all)
		must(t, err)
		if diff := cmp.Diff(fresh.Sessions, kept.Sessions, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(transcript.Place{}, "Evidence")); diff != "" || len(kept.Problems) > 0 {
			t.Fatalf("seed %d: %v\n%s", seed, kept.Problems, diff)
		}
		must(t, os.RemoveAll(folder))
		must(t, os.RemoveAll(l.Cache))
		if diff := cmp.Diff(kept.Sessions, wantOutput(t, l, all, outputOf(kept)).Sessions, cmpopts.EquateEmpty()); diff != "" || outputOf(kept) == 0 {
			t.Fatalf("seed %d, after deleting everything:\n%s", seed, diff)
		}
	}
}
