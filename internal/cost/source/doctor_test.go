package source_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

func TestDoctor(t *testing.T) {
	home := t.TempDir()
	s := settings.FromEnviron([]string{"HOME=" + home})
	if checks := source.Doctor(t.Context(), s); len(checks) != 1 || checks[0].Status != part.Info {
		t.Errorf("with no transcripts: %+v", checks)
	}
	rows.Append(t, filepath.Join(home, ".claude/projects/a/one.jsonl"), rows.Reply{ID: "a", Output: 1}, rows.Reply{ID: "b", Model: "unheard-of", Output: 1})
	checks := source.Doctor(t.Context(), s)
	if len(checks) != 2 || !strings.HasPrefix(checks[0].Detail, "2 calls since") || checks[1].Detail != "costs leave out unheard-of" {
		t.Errorf("%+v", checks)
	}
}

func TestDoctorAndImportCountTheSameCalls(t *testing.T) {
	here, there := settings.FromEnviron([]string{"HOME=" + t.TempDir()}), open(t)
	rows.Append(t, filepath.Join(there.Paths()[0], "a/one.jsonl"),
		rows.Reply{Output: 1, Usage: `,"iterations":[{"type":"advisor_message","input_tokens":4}]`}, rows.CostState("one", `"claude-haiku-4-5":{"inputTokens":5}`))
	var text bytes.Buffer
	_, err := there.Ledger.Export(t.Context(), &text)
	export, unread := ledger.ReadExport(&text, ledger.Machines{})
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	imported, err := source.Ledger(here).Import(t.Context(), false, export)
	if checks := source.Doctor(t.Context(), here); imported.Added != 1 || imported.Known != 0 || err != nil || !strings.HasPrefix(checks[0].Detail, "1 call since") {
		t.Errorf("%+v, %v: %+v", imported, err, checks)
	}
}

func TestDoctorNamesAMistypedFolder(t *testing.T) {
	checks := source.Doctor(t.Context(), settings.FromEnviron([]string{"HOME=" + t.TempDir(), "CLAUDE_CONFIG_DIR=~/.cluade"}))
	if checks[0].Status != part.Warn || !strings.HasSuffix(checks[0].Detail, ".cluade, which is not a folder") {
		t.Errorf("%+v", checks)
	}
}

// open gives a source with a home of its own, unless the environment names one.
func open(t *testing.T, environ ...string) *source.Source {
	src, err := source.Open(settings.FromEnviron(append([]string{"HOME=" + t.TempDir()}, environ...)))
	if err != nil {
		t.Fatal(err)
	}
	return src
}
