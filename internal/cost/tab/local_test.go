package tab

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
)

// call is a transcript row whose million input tokens cost $3 on Sonnet 4.6.
func call(project, model, at string) string {
	return fmt.Sprintf(`{"type":"assistant","sessionId":%[1]q,"cwd":"/srv/%[1]s","timestamp":%[3]q,"requestId":"req_%[1]s%[3]s",`+
		`"message":{"id":"msg_%[1]s%[3]s","role":"assistant","model":%[2]q,"stop_reason":"end_turn","usage":{"input_tokens":1000000,"output_tokens":0}}}`+"\n", project, model, at)
}

const sonnet = "claude-sonnet-4-6"

func TestWithNoProxyTheMachinesUsageIsTheReport(t *testing.T) {
	s := newHome(t, map[string]string{
		".claude/projects/-srv-shop/shop.jsonl": call("shop", sonnet, "2026-09-30T10:00:00Z") + call("shop", sonnet, "2026-10-14T20:00:00Z"),
		".claude/projects/-srv-blog/blog.jsonl": call("blog", sonnet, "2026-10-15T09:00:00Z"),
	})
	check := func() {
		t.Helper()
		// Nine hours east of UTC, the evening of the 14th is already the 15th.
		doc, err := Refresh(t.Context(), s, Request{Files: PluginFiles(s), Now: litellmtest.Now.In(time.FixedZone("JST", 9*3600))})
		if err != nil {
			t.Fatal(err)
		}
		l := doc.Local
		got := fmt.Sprintln(doc.Source, *doc.Today, *doc.Yesterday, doc.Chip.Text, l.Month, l.Days[29].Spend, l.Days[14].Spend, l.Projects, l.Models)
		want := "local 6 0 today $6.00 · at API rates $6.00 6 3 [{shop /srv/shop $6.00 $3.00} {blog /srv/blog $3.00 $3.00}] [{claude-sonnet-4-6  $9.00 $6.00}]\n"
		if got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	}
	check()
	os.RemoveAll(filepath.Join(s.ClaudeDir(), "projects", "-srv-shop")) // Claude Code's clean-up
	check()
}

func TestAZoneWithNoNameIsGivenByItsOffset(t *testing.T) {
	for zone, want := range map[*time.Location]string{
		time.FixedZone("JST", 9*3600):         "(JST days)",
		time.FixedZone("-03", -3*3600):        "(UTC-03:00 days)",
		time.FixedZone("+0545", 5*3600+45*60): "(UTC+05:45 days)",
	} {
		s := newHome(t, nil)
		doc, err := Refresh(t.Context(), s, Request{Files: PluginFiles(s), Now: litellmtest.Now.In(zone)})
		if err != nil {
			t.Fatal(err)
		}
		if got := doc.Chip.Details[1]; !strings.HasSuffix(got, want) {
			t.Errorf("the chip says %q, want %s", got, want)
		}
	}
}

func TestAnUnknownModelIsNotFree(t *testing.T) {
	s := newHome(t, map[string]string{".claude/projects/-srv-shop/shop.jsonl": call("shop", "mystery-9", "2026-10-15T10:00:00Z")})
	doc, html, _ := refresh(t, s, 0)
	if doc.Today != nil || !strings.HasPrefix(doc.Chip.Text, "today —") || !strings.Contains(html, "No price is known for mystery-9") {
		t.Errorf("document %+v", doc)
	}
}

func TestTheLastProjectRowHoldsTheRest(t *testing.T) {
	files := map[string]string{}
	for i := range 15 {
		name := fmt.Sprint("p", i)
		files[".claude/projects/-srv-"+name+"/"+name+".jsonl"] = call(name, sonnet, "2026-10-15T10:00:00Z")
	}
	doc, _, _ := refresh(t, newHome(t, files), 0)
	if rows := doc.Local.Projects; len(rows) != 12 || rows[11].Name != "4 more" || rows[11].Value.USD != 12 {
		t.Errorf("projects %+v", rows)
	}
}
