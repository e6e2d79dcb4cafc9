package report

import (
	"fmt"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

func TestAStatusReadsBackToTheLastSilence(t *testing.T) {
	const sessions, every = 40, 4 * time.Hour
	for silent, want := range map[int]int{-1: sessions, sessions - 3: int(statusLookback/every) - 1} {
		dir := t.TempDir()
		src := &source.Source{Prices: models.Builtin(), Ledger: ledger.Ledger{File: filepath.Join(dir, "usage.db"), Projects: []string{dir}}}
		for i := range sessions {
			if id := fmt.Sprint(i); i != silent {
				rows.Append(t, filepath.Join(dir, "shop", id+".jsonl"), rows.Reply{Session: id, After: time.Duration(i) * every, Output: 1})
			}
		}
		// The clock stands still in here, so the read's patience lasts on the slowest machine.
		synctest.Test(t, func(t *testing.T) {
			status := Status{Now: rows.Start.Add(sessions * every)}
			if _, err := status.Read(t.Context(), src); err != nil || status.Incomplete || len(status.History) != want {
				t.Errorf("silent at %d: %d sessions, want %d: %v", silent, len(status.History), want, err)
			}
		})
	}
}
