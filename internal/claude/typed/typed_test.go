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
		want := Row{Kind(c.Get("kind").Str), c.Get("text").Str, c.Get("detail").Str, c.Get("failed").Bool()}
		if got := Read(c.Get("row")); got != want {
			t.Errorf("%s: got %+v", c.Get("name"), got)
		}
		if text, ok := Text(c.Get("row")); ok != c.Get("typed").Bool() || ok && text != want.Text {
			t.Errorf("%s: typed %q, %v", c.Get("name"), text, ok)
		}
	}
}
