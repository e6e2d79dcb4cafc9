package ledger_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

// inHome is a user's ledger, for a value of CLAUDE_CONFIG_DIR.
func inHome(home, named string) ledger.Ledger {
	env := settings.FromEnviron([]string{"HOME=" + home, "CLAUDE_CONFIG_DIR=" + named})
	return ledger.Ledger{File: filepath.Join(home, "usage.db"), Cache: filepath.Join(home, "cache"), Folders: ledger.Folders(transcript.Claude, env)}
}

func TestHistoryFollowsADefaultFolderAndNamedOnesStayApart(t *testing.T) {
	dir := t.TempDir()
	home, disk := filepath.Join(dir, "home"), filepath.Join(dir, "disk")
	for output, folder := range map[int]string{1: disk, 20: home + "/.config/claude", 300: home + "/work"} {
		rows.Append(t, folder+"/projects/shop/one.jsonl", rows.Reply{ID: folder, Output: output})
	}
	must(t, os.Symlink(disk, home+"/.claude"))
	check := func() {
		t.Helper()
		for named, want := range map[string]int64{"": 21, "~/.claude": 1, disk: 1, "~/work": 300, "~/work,~/.config/claude": 320, "~/new": 0} {
			wantOutput(t, inHome(home, named), all, want)
		}
	}
	check()
	for _, folder := range []string{disk, home + "/.config/claude", home + "/work"} {
		must(t, os.RemoveAll(folder+"/projects"))
	}

	must(t, os.Rename(disk, disk+"2"))
	disk += "2"
	must(t, os.Remove(home+"/.claude"))
	must(t, os.Symlink(disk, home+"/.claude"))
	check()

	must(t, os.Rename(home, home+"2"))
	home += "2"
	check()
}

func TestProfilesThatALinkSwitchesBetweenStayApartByName(t *testing.T) {
	home := t.TempDir()
	for profile, output := range map[string]int{"/a": 1, "/b": 20} {
		rows.Append(t, home+profile+"/projects/shop"+profile+".jsonl", rows.Reply{Session: profile[1:], Output: output})
	}
	for _, profile := range []string{"/a", "/b"} {
		_ = os.Remove(home + "/.claude")
		must(t, os.Symlink(home+profile, home+"/.claude"))
		_, err := inHome(home, "").Update(t.Context())
		must(t, err)
	}
	wantOutput(t, inHome(home, "~/b"), all, 20)
	wantOutput(t, inHome(home, "~/a"), all, 1)
}

func TestASyncBothWaysLeavesThisMachinesFoldersApart(t *testing.T) {
	home := t.TempDir()
	desk, laptop := inHome(home, ""), newLedger(t)
	desk.Machine, laptop.Machine = "desk", "laptop"
	for folder, output := range map[string]int{".claude": 1, "work": 20} {
		rows.Append(t, home+"/"+folder+"/projects/shop/s.jsonl", rows.Reply{Session: folder, Output: output})
	}
	wantOutput(t, inHome(home, "~/work"), all, 20)
	say(t, laptop, "l", 0, 300)
	importInto(t, laptop, exportOf(t, desk), ledger.Machines{})
	if imported := importInto(t, desk, exportOf(t, laptop), ledger.Machines{}); imported.Added != 1 || imported.Known != 2 {
		t.Errorf("%+v", imported)
	}
	wantOutput(t, desk, all, 301)
	_, _, err := desk.RemoveImport(t.Context(), "laptop")
	must(t, err)
	wantOutput(t, desk, all, 1)
}
