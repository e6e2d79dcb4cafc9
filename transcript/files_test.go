package transcript_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/transcripttest"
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

func TestFindAgainTrustsOnlyAnUnchangedDirectory(t *testing.T) {
	projects := t.TempDir()
	rows.Append(t, filepath.Join(projects, "a/old.jsonl"), "text")
	rows.Append(t, filepath.Join(projects, "a/unlisted.jsonl"))
	_, listings, _ := transcript.FindAgain(projects, nil)
	for dir, listing := range listings {
		if time.Since(time.Unix(0, listing.Stamp.Changed)) < 2*time.Second {
			t.Errorf("%q is remembered, though it could still change within one tick of a coarse clock", dir)
		}
	}

	var stat unix.Stat_t
	if err := unix.Stat(filepath.Join(projects, "a"), &stat); err != nil {
		t.Fatal(err)
	}
	stamp := transcript.Stamp{Size: stat.Size, Inode: stat.Ino, Changed: stat.Ctim.Nano()}
	files, _, _ := transcript.FindAgain(projects, transcript.Listings{"/a": {Stamp: stamp, Names: "old.jsonl\x00"}})
	if len(files) != 1 || files[0].Stamp.Size != 4 {
		t.Errorf("with a current listing: %+v", files)
	}
	stamp.Changed--
	if files, _, _ = transcript.FindAgain(projects, transcript.Listings{"/a": {Stamp: stamp, Names: "old.jsonl\x00"}}); len(files) != 2 {
		t.Errorf("with an old listing: %+v", files)
	}
}
