// Package projects tests worktree rows, a transcript's directory and clickable paths in the real CloudCLI.
package projects

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func TestMain(m *testing.M) { harness.Main(m) }

type app struct {
	*harness.Server
	Home *harness.Home
	api  *mockapi.Server
}

var shared = harness.Shared(func(t testing.TB) app { return newApp(t).launch(t) })

// newApp is a home without a server. Seconds after a transcript appears, a running server
// announces it to every page and revives its project, so some tests write theirs first.
func newApp(t testing.TB) app {
	home, api := harness.NewCloudCLIHome(t)
	home.Install(t, "cloudcli-worktrees")
	return app{Home: home, api: api}
}

func (a app) launch(t testing.TB) app {
	written := time.Now().Unix()
	a.Server = a.Home.Launch(t)
	// Upstream notes its last scan to the second, and until then takes the transcripts for new and revives their projects.
	harness.Eventually(t, "the next second", func() bool { return time.Now().Unix() > written })
	return a
}

var transcripts atomic.Int64

// A session is a transcript to put where Claude Code keeps those of dir.
type session struct {
	dir, title, answer string
	age                time.Duration
	carriedFrom        string // the cwd of its first row, when that is not dir
}

// write saves the transcript whole, with its age, and returns its session id.
func (a app) write(t testing.TB, s session) string {
	t.Helper()
	id := fmt.Sprintf("00000000-0000-4000-8000-%012d", transcripts.Add(1))
	at := time.Now().Add(-s.age)
	firstDir := s.dir
	if s.carriedFrom != "" {
		firstDir = s.carriedFrom
	}
	stamp := at.UTC().Format(time.RFC3339)
	draft := a.Home.Write(t, "draft-"+id, fmt.Sprintf(
		`{"type":"user","sessionId":%[1]q,"uuid":"u","timestamp":%[2]q,"cwd":%[3]q,"message":{"role":"user","content":%[5]q}}
{"type":"assistant","sessionId":%[1]q,"uuid":"a","parentUuid":"u","timestamp":%[2]q,"cwd":%[4]q,"message":{"role":"assistant","content":[{"type":"text","text":%[6]q}]}}
{"type":"custom-title","sessionId":%[1]q,"customTitle":%[5]q}
`, id, stamp, firstDir, s.dir, s.title, s.answer+" Done."))
	path := a.transcriptPath(s.dir, id)
	must(t, os.Chtimes(draft, at, at))
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.Rename(draft, path))
	return id
}

func (a app) transcriptPath(dir, id string) string {
	return a.Home.Path(".claude", "projects", transcript.FolderName(dir), id+".jsonl")
}

// row waits until the sidebar's list has a project at path with that many sessions.
func (a app) row(t testing.TB, path string, sessions int) (row gjson.Result) {
	t.Helper()
	harness.Eventually(t, fmt.Sprintf("a row at %s with %d sessions", path, sessions), func() bool {
		row = a.Get(t, "/api/projects").Get(fmt.Sprintf("#(path==%q)", path))
		return row.Exists() && int(row.Get("sessionMeta.total").Int()) == sessions
	})
	return row
}

// rowsLike lists the paths of the rows that begin with prefix.
func (a app) rowsLike(t testing.TB, prefix string) []string {
	t.Helper()
	return texts(a.Get(t, "/api/projects").Get(fmt.Sprintf("#(path%%%q)#.path", prefix+"*")))
}

// kitErrors leaves out what CloudCLI logs by itself: that it is offline, or that a file was not saved.
func kitErrors(page *harness.Page) (errors []string) {
	for _, text := range page.Errors() {
		if !strings.HasPrefix(text, "Version check failed") && !strings.HasPrefix(text, "Error saving file") && !strings.HasPrefix(text, "Upload error") {
			errors = append(errors, text)
		}
	}
	return errors
}

func texts(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
