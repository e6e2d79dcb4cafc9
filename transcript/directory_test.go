package transcript_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

var (
	deepDirectory = "/srv/" + strings.Repeat("deep/", 45)
	deepFolder    = "-srv-" + strings.Repeat("deep-", 39)
)

func TestFolderName(t *testing.T) {
	for cwd, want := range map[string]string{
		"/srv/acme.wt_1":        "-srv-acme-wt-1",
		"/srv/café 😀":           "-srv-caf----",
		deepDirectory[:200]:     deepFolder,
		deepDirectory + "app":   deepFolder + "-p3ddrv",
		deepDirectory + "café😀": deepFolder + "-z793xc",
	} {
		if got := transcript.FolderName(cwd); got != want {
			t.Errorf("FolderName(%q) = %q, want %q", cwd, got, want)
		}
	}
}

func cwdRows(cwds ...string) string {
	var rows strings.Builder
	for _, cwd := range cwds {
		fmt.Fprintf(&rows, `{"type":"user","cwd":%q}`+"\n", cwd)
	}
	return rows.String()
}

func TestDirectory(t *testing.T) {
	app, lib := deepDirectory+"app", deepDirectory+"lib"
	for _, c := range []struct{ name, folder, rows, want string }{
		{"ordinary", "-srv-acme", cwdRows("/srv/acme", "/srv/acme/sub"), "/srv/acme"},
		{"carried-in history", "-srv-acme-wt-1", cwdRows("/Users/a/acme", "/srv/acme.wt-1", "/srv/acme/wt/1"), "/srv/acme.wt-1"},
		{"nothing agrees", "-elsewhere", cwdRows("/one", "/two"), "/one"},
		{"no cwd", "-srv", `{"type":"summary"}` + "\n", ""},
		{"a tool's cwd", "-srv", `{"message":{"cwd":"/srv"}}` + "\n" + cwdRows("/one"), "/one"},
		{"half a row", "-srv", cwdRows("/one") + `{"cwd":"/srv","mess`, "/one"},
		{"BOM and CRLF", "-none", "\ufeff" + `{"cwd":"/one"}` + "\r\n\r\n" + cwdRows("/two"), "/one"},
		{"a long row", "-srv", `{"text":"` + strings.Repeat("x", 1<<20) + `","cwd":"/one"}` + "\n" + cwdRows("/srv"), "/srv"},
		{"a subagent", "-srv/session/subagents", cwdRows("/one", "/srv"), "/srv"},
		{"long names that differ past the cut", transcript.FolderName(app), cwdRows(lib, app), app},
		{"a long name with a 64-bit hash", deepFolder + "-2x9f0k3m1q8zb", cwdRows("/one", app), app},
		{"a name cut for eCryptfs", deepFolder[:126] + "-0123456789abcdef", cwdRows("/one", app), app},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), c.folder, "session.jsonl")
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(c.rows), 0o600); err != nil {
				t.Fatal(err)
			}
			if got, err := transcript.Directory(path); got != c.want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

// The pipe never ends, so reading past the first row would never return.
func TestDirectoryStopsAtTheFirstAgreeingRow(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "-srv")
	path := filepath.Join(folder, "session.jsonl")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	if _, err := pipe.WriteString(cwdRows("/srv")); err != nil {
		t.Fatal(err)
	}
	if got, err := transcript.Directory(path); got != "/srv" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func ExampleFolderName() {
	fmt.Println(transcript.FolderName("/srv/acme.wt-1"))
	// Output: -srv-acme-wt-1
}

func FuzzDirectory(f *testing.F) {
	f.Add("/srv/acme.wt-1", `{"cwd":"/Users/me/acme"}`)
	f.Add(strings.Repeat("/café😀", 40), `{"cwd":`)
	f.Fuzz(func(t *testing.T, cwd, earlier string) {
		if cwd == "" || !utf8.ValidString(cwd) {
			return
		}
		folder := transcript.FolderName(cwd)
		path := filepath.Join(t.TempDir(), folder, "session.jsonl")
		row, _ := json.Marshal(map[string]string{"cwd": cwd})
		if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, append([]byte(earlier+"\n"), row...), 0o600)); err != nil {
			t.Fatal(err)
		}
		if got, err := transcript.Directory(path); err != nil || transcript.FolderName(got) != folder {
			t.Errorf("Directory = %q, %v; want one that encodes to %q", got, err, folder)
		}
	})
}
