package transcript_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func below(projects string, files []transcript.File) (paths []string) {
	for _, f := range files {
		paths = append(paths, strings.TrimPrefix(f.Path, projects+"/"))
	}
	return paths
}

func TestFindFollowsLinksButNoLoops(t *testing.T) {
	dir := t.TempDir()
	projects := filepath.Join(dir, "projects", "my claude", "projects")
	want := []string{"a/s1.jsonl", "a/s1/subagents/model-calls/calls.jsonl.record", "a/s1/subagents/workflows/w/agent-1.jsonl", "a/s2.jsonl", "linked/s3.jsonl"}
	for _, path := range []string{want[0], want[1], want[2], want[3], "a/s1/subagents/agent-1.meta.json", "../../../outside/s3.jsonl", "../history.jsonl"} {
		rows.Append(t, filepath.Join(projects, path))
	}
	for link, target := range map[string]string{
		"linked": filepath.Join(dir, "outside"), "../../../outside/back": projects, "a/up": "..", "a/higher": "../..",
		"again": "a", "a/self.jsonl": "self.jsonl", "a/nowhere.jsonl": "gone",
	} {
		if err := os.Symlink(target, filepath.Join(projects, link)); err != nil {
			t.Fatal(err)
		}
	}
	if err := unix.Mkfifo(filepath.Join(projects, "a/pipe.jsonl"), 0o600); err != nil {
		t.Fatal(err)
	}

	files, problems := transcript.Find(projects)
	if got := below(projects, files); !slices.Equal(got, want) || problems != nil {
		t.Fatalf("got %q, %v", got, problems)
	}
	if f := files[2]; f.Folder != "a" || f.Session != "s1" || f.Main || !files[0].Main {
		t.Errorf("%+v", files)
	}
	if files, _ := transcript.FindSession(projects, "s1"); !slices.Equal(below(projects, files), want[:3]) {
		t.Errorf("one session: %q", below(projects, files))
	}
	if files, problems := transcript.Find(filepath.Join(dir, "absent")); files != nil || problems != nil {
		t.Errorf("absent directory: %v, %v", files, problems)
	}
}
