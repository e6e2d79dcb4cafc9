package ledger_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// The fixtures were written by the first release, in this home, which has moved since. See make.sh there.
const fixtures, fixtureHome = "testdata/format1/", "/tmp/first-release"

func firstLedger(t *testing.T) []byte {
	unzipped, err := gzip.NewReader(bytes.NewReader(contentOf(t, fixtures+"usage.db.gz")))
	must(t, err)
	content, err := io.ReadAll(unzipped)
	must(t, err)
	return content
}

// firstSessions are what the first release itself found in its ledger.
func firstSessions(t *testing.T, name string) (sessions []transcript.Session) {
	for _, line := range slices.Collect(bytes.Lines(contentOf(t, fixtures+name)))[1:] {
		session := transcript.Session{Agent: "claude"}
		must(t, json.Unmarshal(line, &session))
		sessions = append(sessions, session)
	}
	return sessions
}

func wantSessions(t *testing.T, l ledger.Ledger, want []transcript.Session) {
	t.Helper()
	got := wantOutput(t, l, all, outputOf(&ledger.Snapshot{Sessions: want}))
	if diff := cmp.Diff(want, got.Sessions, cmpopts.EquateEmpty()); diff != "" || len(want) == 0 {
		t.Error(diff)
	}
}

// upgraded are the two ways in which the first release's history can arrive in a home.
var upgraded = map[string]func(*testing.T, ledger.Ledger){
	"ledger": func(t *testing.T, l ledger.Ledger) { must(t, os.WriteFile(l.File, firstLedger(t), 0o600)) },
	"export": func(t *testing.T, l ledger.Ledger) {
		importInto(t, l, string(contentOf(t, fixtures+"default.jsonl")), ledger.Machines{})
	},
}

func TestTheFirstReleasesHistoryOpensWhole(t *testing.T) {
	for name, upgrade := range upgraded {
		t.Run(name, func(t *testing.T) {
			l := inHome(t.TempDir(), "")
			upgrade(t, l)
			wantSessions(t, l, firstSessions(t, "default.jsonl"))
			must(t, os.RemoveAll(l.File))
			must(t, os.RemoveAll(l.Cache))
			wantSessions(t, l, firstSessions(t, "default.jsonl"))
		})
	}
}

func TestTheOldFileIsKeptAndTakenInOnce(t *testing.T) {
	home := t.TempDir()
	l := inHome(home, "")
	upgraded["ledger"](t, l)
	wantSessions(t, inHome(home, fixtureHome+"/work"), firstSessions(t, "work.jsonl"))
	before := contentOf(t, recordOf(l))
	if !bytes.Equal(contentOf(t, l.File), firstLedger(t)) {
		t.Error("the old file was changed")
	}
	must(t, os.WriteFile(l.File, append(firstLedger(t), make([]byte, 4096)...), 0o600)) // as when the first release runs again
	if wantSessions(t, l, firstSessions(t, "default.jsonl")); !bytes.Equal(before, contentOf(t, recordOf(l))) {
		t.Error("the record has its lines twice")
	}
}

func TestAnOldLedgerIsReadWhereNothingCanBeSaved(t *testing.T) {
	l := inHome(t.TempDir(), "")
	upgraded["ledger"](t, l)
	must(t, os.WriteFile(l.Dir(), nil, 0o600))
	wantOutput(t, l, all, outputOf(&ledger.Snapshot{Sessions: firstSessions(t, "default.jsonl")}), "not saved")
}

func TestAMovedFolderIsKnownByItsSessions(t *testing.T) {
	home := t.TempDir()
	l := inHome(home, "")
	upgraded["ledger"](t, l)
	work := firstSessions(t, "work.jsonl")
	must(t, os.MkdirAll(home+"/.claude/projects/shop", 0o700))
	must(t, os.WriteFile(home+"/.claude/projects/shop/"+work[0].ID+".jsonl", nil, 0o600))
	wantOutput(t, inHome(home, "~/other"), all, 0) // whichever run it is that migrates
	wantOutput(t, l, all, outputOf(&ledger.Snapshot{Sessions: slices.Concat(work, firstSessions(t, "default.jsonl"))}))
}

func TestAnOldLedgerFollowsItsHome(t *testing.T) {
	home := t.TempDir()
	upgraded["ledger"](t, inHome(home, ""))
	must(t, os.Mkdir(home+"/work", 0o700))
	wantSessions(t, inHome(home, ""), firstSessions(t, "default.jsonl"))
	wantSessions(t, inHome(home, "~/work"), firstSessions(t, "work.jsonl"))
}

func copyCases(t *testing.T, to string) {
	cases, _ := filepath.Glob("../testdata/cases/*")
	for _, dir := range append(cases, fixtures+"relay") {
		if filepath.Base(dir) != "subagents" {
			must(t, os.CopyFS(to, os.DirFS(dir+"/projects")))
		}
	}
}

// daysOf is the cost of each session on each day.
func daysOf(t *testing.T, l ledger.Ledger) map[string]float64 {
	snapshot, err := l.Read(t.Context(), all)
	must(t, err)
	days := map[string]float64{}
	for session, call := range usage.Price(snapshot.Sessions, models.Builtin(), usage.Auto).Calls() {
		days[session.ID+call.Time.Format(" 01-02")] += call.USD
	}
	return days
}

func TestNoCallCountsTwiceBesideItsTranscript(t *testing.T) {
	for name, upgrade := range upgraded {
		for _, transcriptsFirst := range []bool{false, true} {
			l := inHome(t.TempDir(), "")
			if !transcriptsFirst {
				upgrade(t, l)
				daysOf(t, l)
			}
			copyCases(t, l.Folders[0].Path)
			want := daysOf(t, ledger.Ledger{Folders: l.Folders})
			if transcriptsFirst {
				daysOf(t, l)
				upgrade(t, l)
			}
			for range 2 {
				got, relay := daysOf(t, l), 0.0
				for key, usd := range got {
					if strings.HasPrefix(key, "aaaaaaaa") {
						relay += usd
					}
				}
				if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" || math.Abs(relay-1.35) > 1e-9 {
					t.Errorf("%s, transcripts first: %v; the relay cost %v\n%s", name, transcriptsFirst, relay, diff)
				}
				must(t, os.RemoveAll(l.Folders[0].Path))
				must(t, os.RemoveAll(l.Cache))
			}
		}
	}
}

func TestDamageToAnOldLedgerIsReported(t *testing.T) {
	sound, want := firstLedger(t), firstSessions(t, "default.jsonl")
	whole := outputOf(&ledger.Snapshot{Sessions: want})
	l := inHome(t.TempDir(), "")
	damaged := bytes.ReplaceAll(sound, []byte(want[0].ID), []byte(strings.Repeat("x", len(want[0].ID))))
	must(t, os.WriteFile(l.File, damaged, 0o600))
	wantOutput(t, l, all, outputOf(&ledger.Snapshot{Sessions: want[1:]}), wasDamaged)
	wantSetAside(t, l, damaged)

	for page := range slices.Chunk(sound[:len(bytes.TrimRight(sound, "\x00"))], 4096) {
		l, kept := inHome(t.TempDir(), ""), bytes.Clone(page)
		clear(page)
		must(t, os.WriteFile(l.File, sound, 0o600))
		copy(page, kept)
		if s, err := l.Read(t.Context(), all); err != nil || outputOf(s) == 0 || outputOf(s) != whole && len(s.Problems) == 0 {
			t.Errorf("output %d of %d: %v, %v", outputOf(s), whole, s.Problems, err)
		}
	}
}
