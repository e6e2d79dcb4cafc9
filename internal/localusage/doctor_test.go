package localusage_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/localusage"
	"github.com/cloudcli-kit/cloudcli-kit/internal/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/setup/part"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/transcripttest"
)

func TestDoctor(t *testing.T) {
	home := t.TempDir()
	s := settings.FromEnviron([]string{"HOME=" + home})
	if checks := localusage.Doctor(t.Context(), s); len(checks) != 1 || checks[0].Status != part.Info {
		t.Errorf("with no transcripts: %+v", checks)
	}
	rows.Append(t, filepath.Join(home, ".claude/projects/a/one.jsonl"), rows.Reply{ID: "a", Output: 1}, rows.Reply{ID: "b", Model: "glm-5", Output: 1})
	checks := localusage.Doctor(t.Context(), s)
	if len(checks) != 2 || !strings.HasPrefix(checks[0].Detail, "2 calls since") || checks[1].Detail != "costs leave out glm-5" {
		t.Errorf("%+v", checks)
	}
}
