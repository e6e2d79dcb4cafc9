package transcript_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// The token chip's JavaScript runs the same table.
func TestReadContext(t *testing.T) {
	table, err := os.ReadFile("testdata/context-readings.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name  string
		Frame json.RawMessage
		Want  *transcript.Reading
	}
	if err := json.Unmarshal(table, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases, %v", len(cases), err)
	}
	for _, c := range cases {
		got, ok := transcript.ReadContext(c.Frame)
		if ok != (c.Want != nil) || ok && got != *c.Want {
			t.Errorf("%s: got %+v, %v, want %+v", c.Name, got, ok, c.Want)
		}
		if _, ok := transcript.ReadContext(c.Frame[:len(c.Frame)-1]); ok {
			t.Errorf("%s: a torn frame gave a reading", c.Name)
		}
	}
}
