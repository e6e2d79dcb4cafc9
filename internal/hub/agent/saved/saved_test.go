package saved

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

func TestAGrowingTranscriptGivesEachRowOnce(t *testing.T) {
	dir := t.TempDir()
	whole := `{"n":"a"}` + "\n" + `{"n":"b","long":"` + strings.Repeat("x", 10_000) + `"}` + "\nnot JSON\n" + `{"n":"c"}` + "\n"
	var got string
	var next agent.Place
	for _, size := range []int{0, 5, 9, 9000, 9000, len(whole) - 1, len(whole), 10} { // at last, it is cut back
		err := os.WriteFile(filepath.Join(dir, "t.jsonl"), []byte(whole[:size]), 0o600)
		if err == nil {
			next, err = NewRows(Find(dir, "*.jsonl"), next, func(row gjson.Result) { got += row.Get("n").Str })
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if got != "abc" || next.Offset != 10 {
		t.Errorf("read %q, and would go on from %v", got, next)
	}
}

func TestARewrittenTranscriptIsFollowedByItsRowsIDs(t *testing.T) {
	dir := t.TempDir()
	var next agent.Place
	for _, step := range []struct{ rows, want string }{
		{"a b", "ab"},
		{"longer-a b c", "c"}, // an earlier row has grown
		{"b c d", "d"},        // one has gone
		{"b c e f", "ef"},     // the last has been withdrawn
		{"b c e f", ""},
	} {
		var text, got string
		for id := range strings.FieldsSeq(step.rows) {
			text += `{"uuid":"` + id + `"}` + "\n"
		}
		err := os.WriteFile(filepath.Join(dir, "t.jsonl"), []byte(text), 0o600)
		if err == nil {
			next, err = NewRows(Find(dir, "*.jsonl"), next, func(row gjson.Result) { got += row.Get("uuid").Str })
		}
		if err != nil || got != step.want {
			t.Errorf("of %q, read %q, %v; want %q", step.rows, got, err, step.want)
		}
	}
}
