package ledger_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

const wasDamaged = "a ledger was damaged"

// sealed is a line with these members.
func sealed(members string) string {
	return fmt.Sprintf(`{"crc":"%08x",%s}`+"\n", crc32.ChecksumIEEE([]byte(members+"}")), members)
}

// withHistory has calls of one token each, whose transcripts are gone.
func withHistory(t *testing.T, calls int) ledger.Ledger {
	l := newLedger(t)
	for i := range calls {
		say(t, l, fmt.Sprint("s", i%20), time.Duration(i)*time.Second, 1)
	}
	wantOutput(t, l, all, int64(calls))
	must(t, os.RemoveAll(l.Projects[0]))
	return l
}

// replace gives the file another inode, as a test is quicker than the clock that stamps files.
func replace(t *testing.T, path string, content []byte) {
	must(t, os.WriteFile(path+"~", content, 0o600))
	must(t, os.Rename(path+"~", path))
}

func wantSetAside(t *testing.T, l ledger.Ledger, content []byte) {
	t.Helper()
	aside := l.SetAside()
	if len(aside) != 1 || !bytes.Equal(contentOf(t, aside[0]), content) {
		t.Fatalf("the damaged file was not kept as it was: %q", aside)
	}
	must(t, os.Remove(aside[0]))
}

func TestDamageCostsOnlyTheLinesThatItTouchesAndIsReported(t *testing.T) {
	l := withHistory(t, 200)
	sound, random := contentOf(t, recordOf(l)), rand.New(rand.NewPCG(1, 2))
	flipped := func(at int) []byte {
		damaged := bytes.Clone(sound)
		damaged[at] ^= 1 << random.IntN(8)
		return damaged
	}
	firstEnd := bytes.IndexByte(sound, '\n')
	cases := [][]byte{nil, []byte("not a ledger"), sound[:len(sound)/2], sound[:firstEnd+1], make([]byte, len(sound)), flipped(firstEnd), flipped(len(sound) - 1)}
	for range 20 {
		lostPage := bytes.Clone(sound)
		clear(lostPage[random.IntN(len(sound)/4096)*4096:][:4096])
		cases = append(cases, lostPage, flipped(random.IntN(len(sound))))
	}
	for _, damaged := range cases {
		var untouched int64
		for line := range bytes.Lines(sound) {
			if bytes.Contains(line, []byte(`"calls"`)) && bytes.Contains(damaged, bytes.TrimSpace(line)) {
				untouched++
			}
		}
		replace(t, recordOf(l), sound)
		wantOutput(t, l, all, 200)
		replace(t, recordOf(l), damaged)
		for range 2 {
			wantOutput(t, l, all, untouched, wasDamaged)
		}
		wantSetAside(t, l, damaged)
		wantOutput(t, l, all, untouched)
	}
}

func TestTranscriptsFillTheGapsThatDamageLeaves(t *testing.T) {
	l := withHistory(t, 3)
	say(t, l, "fresh", 0, 20)
	wantOutput(t, l, all, 23)
	replace(t, recordOf(l), bytes.ReplaceAll(contentOf(t, recordOf(l)), []byte("fresh"), []byte("fReSh")))
	wantOutput(t, l, all, 23, wasDamaged)
}

func TestALineThatAKilledWriterLeftIsNoDamage(t *testing.T) {
	l := withHistory(t, 3)
	rows.Append(t, recordOf(l), `{"crc":"1234`)
	say(t, l, "fresh", 0, 20)
	wantOutput(t, l, all, 23)
	must(t, os.RemoveAll(l.Projects[0]))
	must(t, os.RemoveAll(l.Cache))
	wantOutput(t, l, all, 23)
}

func TestARecordOpensAsEditorsSaveItAndWithWhatALaterReleaseAdds(t *testing.T) {
	l := withHistory(t, 3)
	later := sealed(`"budget":5`) + sealed(fmt.Sprintf(`"folder":%q,"new":1,"session":{"agent":"claude","id":"x","title":"t",`+
		`"calls":[{"id":"7","time":"2026-12-01T00:00:00Z","source":"reply","output":20,"tools":["Bash"]}]}`, l.Projects[0]))
	replace(t, recordOf(l), []byte("\ufeff"+strings.ReplaceAll(string(contentOf(t, recordOf(l)))+later, "\n", "\r\n\r\n")))
	wantOutput(t, l, all, 23)

	other := newLedger(t)
	importInto(t, other, exportOf(t, l), ledger.Machines{})
	if !strings.Contains(exportOf(t, other), `"tools":["Bash"]`) {
		t.Error("a field that this release does not know was lost on the way")
	}
}

func TestNoDamageToTheIndexChangesATotal(t *testing.T) {
	l := withHistory(t, 2000)
	for i := range 2000 { // a fork, whose calls must be recognised
		if after := time.Duration(i) * time.Second; i%10 == 0 {
			rows.Append(t, filepath.Join(l.Projects[0], "shop", "fork.jsonl"), rows.Reply{ID: fmt.Sprintf("msg-s%d%v", i%20, after), Session: "fork", After: after, Output: 1})
		}
	}
	sound, random := storedFiles(t, l), rand.New(rand.NewPCG(3, 4))
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(sound)), func(path string) bool { return !strings.HasPrefix(path, l.Cache) })
	for range 30 {
		for _, path := range paths {
			replace(t, path, []byte(sound[path]))
		}
		path := paths[random.IntN(len(paths))]
		switch damaged := []byte(sound[path]); random.IntN(5) {
		case 0:
			replace(t, path, damaged[:random.IntN(len(damaged))])
		case 1:
			clear(damaged[random.IntN(len(damaged)/4096)*4096:][:4096])
			replace(t, path, damaged)
		default:
			damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
			replace(t, path, damaged)
		}
		wantOutput(t, l, all, 2000)
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	l := withHistory(t, 1)
	replace(t, filepath.Join(l.Dir(), "claude.state"), []byte(sealed(`"format":3`)))
	before := storedFiles(t, l)
	say(t, l, "one", time.Second, 20)
	if wantOutput(t, l, all, 20, "format 3"); !maps.Equal(before, storedFiles(t, l)) {
		t.Error("the store was changed")
	}
}

func TestNoOneLineDecidesWhatASessionsOtherCallsCost(t *testing.T) {
	l := newLedger(t)
	path := say(t, l, "one", 0, 1)
	rows.Append(t, path, rows.Reply{Session: "one", ID: "second", Output: 20}, rows.CostState("one", `"m":{"inputTokens":5,"costUSD":0.5}`))
	want := wantOutput(t, l, all, 21).Sessions[0]
	must(t, os.RemoveAll(l.Projects[0]))
	sound := contentOf(t, recordOf(l))
	for line := range bytes.Lines(sound) {
		replace(t, recordOf(l), bytes.Replace(sound, line, []byte("damaged\n"), 1))
		left, err := l.Read(t.Context(), all)
		must(t, err)
		if got := left.Sessions[0]; got.Place != want.Place || got.CostState == nil {
			t.Errorf("without %s the session is %+v", line, got)
		}
	}
}

func TestALostRecordIsReported(t *testing.T) {
	l := withHistory(t, 3)
	must(t, os.Remove(recordOf(l)))
	wantOutput(t, l, all, 0, wasDamaged)
}
