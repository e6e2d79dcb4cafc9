package ledger_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

func exportOf(t *testing.T, l ledger.Ledger) string {
	t.Helper()
	var text strings.Builder
	_, err := l.Export(t.Context(), &text)
	must(t, err)
	return text.String()
}

func importInto(t *testing.T, l ledger.Ledger, text string, names ledger.Machines) ledger.Imported {
	t.Helper()
	export, err := ledger.ReadExport(strings.NewReader(text), names)
	must(t, err)
	must(t, export.Damage)
	imported, err := l.Import(t.Context(), false, export)
	must(t, err)
	return imported
}

func TestExportsMergeWithoutDoubleCounting(t *testing.T) {
	laptop, server := newLedger(t), newLedger(t)
	path := say(t, laptop, "both", 0, 1)
	say(t, server, "both", 0, 1)
	rows.Append(t, path, rows.Compaction(time.Minute), rows.CostState("both", `"m":{"inputTokens":5,"costUSD":0.5}`), rows.Reply{Session: "both", ID: "x", Output: 20,
		Usage: `,"speed":"fast","iterations":[{"type":"advisor_message","model":"m","input_tokens":4}]`})
	want, export := wantOutput(t, laptop, all, 21).Sessions, exportOf(t, laptop)

	var sizes []int
	for _, wantNew := range []int{1, 0} {
		imported := importInto(t, server, "\ufeff"+strings.ReplaceAll(export+export, "\n", "\r\n\r\n"), ledger.Machines{})
		if diff := cmp.Diff(want, wantOutput(t, server, all, 21).Sessions); diff != "" || imported.Added != wantNew || imported.Known != 2-wantNew {
			t.Errorf("%+v, want %d new\n%s", imported, wantNew, diff)
		}
		sizes = append(sizes, len(contentOf(t, recordOf(server))))
	}
	if sizes[0] != sizes[1] {
		t.Errorf("the same import made the record grow: %v", sizes)
	}
}

func TestMachinesAreToldApartAndAnImportCanBeRemoved(t *testing.T) {
	laptop, desk, server := newLedger(t), newLedger(t), newLedger(t)
	laptop.Machine = "Laptop"
	say(t, laptop, "l", 0, 1)
	say(t, laptop, "everywhere", 0, 4000)
	say(t, desk, "d", 0, 20)
	importInto(t, desk, exportOf(t, laptop), ledger.Machines{})
	importInto(t, server, exportOf(t, desk), ledger.Machines{Own: "desk"})
	say(t, server, "s", 0, 300)
	say(t, server, "everywhere", 0, 4000) // after the import has told of it
	wantOutput(t, server, all, 4321)
	must(t, os.RemoveAll(server.Projects[0]))

	for machine, want := range map[string]int64{"laptop": 4001, "desk": 20, "here": 4300, "other": 0} {
		wantOutput(t, server, ledger.Query{Machine: machine}, want)
	}
	sources, _, err := server.Sources(t.Context())
	var listed []string
	for _, s := range sources {
		listed = append(listed, fmt.Sprint(s.Machine, " ", s.Imported, s.Covered, s.Calls))
	}
	if want := []string{"here false true 2", "Laptop true true 2", "desk true true 1"}; !slices.Equal(listed, want) || err != nil {
		t.Errorf("sources are %q, %v", listed, err)
	}
	for _, c := range []struct {
		machine string
		removed bool
		left    int64
	}{{"here", false, 4321}, {"laptop", true, 4320}, {"laptop", false, 4320}, {"desk", true, 4300}} {
		if removed, _, err := server.RemoveImport(t.Context(), c.machine); removed != c.removed || err != nil {
			t.Errorf("%+v: %v, %v", c, removed, err)
		}
		wantOutput(t, server, all, c.left)
	}
}

func TestAnExportHoldsEveryFolder(t *testing.T) {
	work, home, restored := newLedger(t), newLedger(t), newLedger(t)
	home.File = work.File
	say(t, work, "w", 0, 1)
	wantOutput(t, work, all, 1)
	say(t, home, "h", 0, 20)
	text := exportOf(t, home)
	importInto(t, restored, text, ledger.Machines{})
	wantOutput(t, restored, all, 21)

	must(t, os.RemoveAll(work.Dir()))
	must(t, os.RemoveAll(work.Projects[0]))
	export, err := ledger.ReadExport(strings.NewReader(text), ledger.Machines{})
	must(t, err)
	_, err = home.Import(t.Context(), true, export)
	must(t, err)
	wantOutput(t, work, all, 1)
	wantOutput(t, home, all, 20)
}

func TestNoFlippedBitOrCutInAnExportGoesUnnoticed(t *testing.T) {
	sound := []byte(exportOf(t, withHistory(t, 2)))
	for at := range sound {
		cases := [][]byte{sound[:min(at, len(sound)-2)]}
		for bit := range 8 {
			flipped := bytes.Clone(sound)
			flipped[at] ^= 1 << bit
			cases = append(cases, flipped)
		}
		for _, damaged := range cases {
			if export, err := ledger.ReadExport(bytes.NewReader(damaged), ledger.Machines{}); err == nil && export.Damage == nil {
				t.Fatalf("this passes for sound:\n%s", damaged)
			}
		}
	}
}

func TestTheSoundLinesOfADamagedExportAreImported(t *testing.T) {
	lines := strings.SplitAfter(exportOf(t, withHistory(t, 5)), "\n")
	for want, text := range map[string]string{
		"has 4 of its 5 lines":      strings.Join(slices.Delete(slices.Clone(lines), 2, 3), ""),
		"end is missing":            strings.Join(lines[:5], ""),
		"damaged or were edited: 1": strings.Replace(strings.Join(lines, ""), `"output":1`, `"output":9`, 1),
	} {
		l := newLedger(t)
		export, err := ledger.ReadExport(strings.NewReader(text), ledger.Machines{})
		must(t, err)
		_, err = l.Import(t.Context(), false, export)
		if wantOutput(t, l, all, 4); err != nil || !strings.Contains(fmt.Sprint(export.Damage), want) {
			t.Errorf("got %v and %v, want %q", err, export.Damage, want)
		}
	}
}

func TestWhatIsNoExportIsRefused(t *testing.T) {
	first := string(contentOf(t, "testdata/format1/work.jsonl"))
	for text, want := range map[string]string{
		"":                    "not an export",
		`{"daily":[]}`:        "not an export",
		first[:len(first)-10]: "ends at session 2 of 2",
		sealed(`"export":"cloudcli-usage","format":3`):                   "format 3",
		strings.Replace(first, `"output":300`, `"output":-2`, 1):         "session 1 of the export is damaged",
		strings.Replace(first, `{"id":"2`, `{"agent":"../x","id":"2`, 1): "session 1 of the export is damaged",
	} {
		if _, err := ledger.ReadExport(strings.NewReader(text), ledger.Machines{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}
