package saved

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAGrowingTranscriptGivesEachRowOnce(t *testing.T) {
	dir := t.TempDir()
	whole := `{"n":"a"}` + "\n" + `{"n":"b","long":"` + strings.Repeat("x", 10_000) + `"}` + "\nnot JSON\n" + `{"n":"c"}` + "\n"
	var got string
	var next int64
	for _, size := range []int{0, 5, 9, 9000, 9000, len(whole) - 1, len(whole), 10} { // at last, it is cut back
		err := os.WriteFile(filepath.Join(dir, "t.jsonl"), []byte(whole[:size]), 0o600)
		if err == nil {
			next, err = RowsFrom(Find(dir, "*.jsonl"), next, func(row gjson.Result) { got += row.Get("n").Str })
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if got != "abc" || next != 10 {
		t.Errorf("read %q, and would go on from %d", got, next)
	}
}
