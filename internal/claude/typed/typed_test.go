package typed

import (
	"os"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheSharedCases(t *testing.T) {
	table, err := os.ReadFile("testdata/rows.json")
	cases := gjson.ParseBytes(table).Array()
	if err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		want := c.Get("typed")
		if text, ok := Text(c.Get("row")); text != want.Str || ok != (want.Type == gjson.String) {
			t.Errorf("%s: got %q, %v", c.Get("name"), text, ok)
		}
	}
}
