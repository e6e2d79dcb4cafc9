package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
)

// row writes "ID<PARENT": a message if the id begins with u, a reply if with a, and otherwise a note.
// Replies that differ only after a dot are parts of one.
func row(short string) string {
	id, parent, _ := strings.Cut(short, "<")
	start := fmt.Sprintf(`{"parentUuid":%q,"uuid":%q,`, parent, id)
	reply, _, _ := strings.Cut(id, ".")
	switch id[0] {
	case 'u':
		return start + fmt.Sprintf(`"type":"user","message":{"content":%q}}`, id)
	case 'a':
		return start + fmt.Sprintf(`"type":"assistant","message":{"id":%q,"content":%q}}`, reply, id)
	case 'c':
		return start + `"type":"system","subtype":"compact_boundary"}`
	}
	return start + `"type":"system","subtype":"informational"}`
}

func TestRepeatsAndForksHoweverTheRowsArrive(t *testing.T) {
	for rows, want := range map[string]string{
		"u1< n1<u1 a1<n1 u2<a1 a2<u2":            "u1 a1 u2 a2",
		"u1< a1<u1 u1< a1<u1 u2<a1 a2<u2":        "u1 a1 u2 a2",
		"u1< a1<u1 u2<a1 a1<u1 u2<a1 a2<u2":      "u1 a1 u2 a2",
		"u1< a1.1<u1 a1.2<a1.1 n1<a1.1 a2<n1":    "u1 a1.1 a1.2 a2",
		"u1< a1<u1 n1<u1 n2<n1 u2<a1":            "u1 a1 u2", // a prompt was held back
		"u1< a1<u1 c1< u2<c1":                    "u1 a1 Context compacted u2",
		"u1< a1<u1 u2<a1 a2<u2 u3<a1 a3<u3":      "u1 a1 u2 a2 “u2”, 1 reply. u3 a3",
		"u1< a1<u1 n1<a1 a2<a1 a3<a2 u2<n1":      "u1 a1 a2 a3 2 replies. u2",
		"u1< a1<u1 u2<a1 a2<a1 u3<u2":            "u1 a1 u2 “u2” was withdrawn before the reply. a2 1 reply. u3",
		"u1< a1<u1 u2<":                          "u1 a1 “u1”, 1 reply. u2",
		"u1<gone a1<u1 u2<also-gone a2<u2 u3<a2": "u1 a1 u2 a2 u3",
	} {
		all := strings.Fields(rows)
		for atOnce := 1; atOnce <= len(all); atOnce++ {
			d := &Driver{ConfigDir: t.TempDir()}
			path := filepath.Join(d.ConfigDir, "projects", "p", "s.jsonl")
			var text string
			var got []string
			var place agent.Place
			for some := range slices.Chunk(all, atOnce) {
				for _, short := range some {
					text += row(short) + "\n"
				}
				err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
				if err == nil {
					place, err = d.History(t.Context(), "s", "", place, func(e agent.Event) {
						got = append(got, e.Text[strings.LastIndex(e.Text, ":")+1:])
					})
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			if got := strings.Join(strings.Fields(strings.Join(got, " ")), " "); got != want {
				t.Errorf("%s, %d at once:\ngot  %s\nwant %s", rows, atOnce, got, want)
			}
		}
	}
}

func TestATerminalsRowsAreWhatTheyAre(t *testing.T) {
	agenttest.WantRows(t, readRow, `{"type":"user","message":{"content":"<bash-input>echo hi</bash-input>"}}
{"type":"user","message":{"content":"<bash-stdout>a &gt; b</bash-stdout><bash-stderr></bash-stderr>"}}
{"type":"user","message":{"content":"<local-command-stdout>\u001b[2mCompacted\u001b[22m</local-command-stdout>"}}
{"type":"user","message":{"content":"<task-notification><summary>x &gt; y ended</summary></task-notification>"}}
{"type":"user","message":{"content":"[Request interrupted by user]"}}
{"type":"user","message":{"content":[{"type":"tool_result","content":"[Tool call interrupted: the session ended before"}]}}
{"type":"custom-title","customTitle":"Named"}`,
		"user !echo hi", "output a > b", "output Compacted", "notice x > y ended", "stopped", "title Named")
}
