package ui

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

func plain(lines ...Line) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.String()
	}
	return texts
}

func TestShapes(t *testing.T) {
	word := func(s string) Line { return Text(Plain, s) }
	for name, c := range map[string]struct {
		got  []Line
		want []string
	}{
		"cut keeps wide characters whole": {[]Line{word("日本語の名前").Left(6)}, []string{"日本… "}},
		"spread cuts the left":            {[]Line{Spread(12, word("a long project"), word("$1.00"))}, []string{"a lon… $1.00"}},
		"wrap clears the mark":            {Wrap(12, Plain, "! ", "one two three four"), []string{"! one two", "  three four"}},
		"bar with a tick":                 {[]Line{Bar(10, 100, []Value{{30, Normal}}, Value{20, Raised}, Value{70, High})}, []string{"▆▆▆▁▁▁▁│▁▁"}},
		"a little shows":                  {[]Line{Gauge(4, 100, 1, Normal)}, []string{"▆▁▁▁"}},
		"too much stops at the end":       {[]Line{Gauge(4, 100, 900, High)}, []string{"▆▆▆▆"}},
		"columns":                         {Columns([]Value{{0, Plain}, {1, Plain}, {3, Plain}, {4, Plain}}, 1, 2), []string{"  ▄█", "·▄██"}},
		"table":                           {Table(14, 0, [][]Line{{word("a"), word("1")}, {word("bb"), word("100")}}), []string{"a            1", "bb         100"}},
		"narrow table cuts only the flex": {Table(8, 0, [][]Line{{word("Sonnet 5.6"), word("100")}}), []string{"Son… 100"}},
	} {
		if diff := cmp.Diff(c.want, plain(c.got...)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestBothRenderersDrawTheSameLine(t *testing.T) {
	line := Join(Bold(High, "$9"), Text(Dim, " today"))
	if got, want := line.ANSI(), "\x1b[1;31m$9\x1b[m\x1b[2m today\x1b[m"; got != want {
		t.Errorf("ANSI is %q, want %q", got, want)
	}
	tree, _ := json.Marshal(line.Tree())
	want := `{"type":"Text","props":{"wrap":"truncate"},"children":[` +
		`{"type":"Text","props":{"bold":true,"color":"error"},"children":["$9"]},` +
		`{"type":"Text","props":{"dimColor":true},"children":[" today"]}]}`
	if string(tree) != want {
		t.Errorf("tree is %s", tree)
	}
}

func FuzzCardKeepsItsShape(f *testing.F) {
	f.Add("\x1b]0;title\a\x1b[2J\u009b1m\r\n\u202e", 58)
	f.Add(strings.Repeat("名前👩‍👩‍👧", 30), 45)
	f.Add("\xff\xfe", 3)
	f.Fuzz(func(t *testing.T, name string, width int) {
		width = 3 + max(width%200, 0)
		card := Card{Title: "Projects", Aside: Text(Dim, name)}
		card.Add(Spread(Inner(width), Text(Plain, name), Text(Plain, "$1")))
		card.Add(Wrap(Inner(width), Raised, "! ", name)...)
		for _, row := range card.Rows(width) {
			if strings.ContainsFunc(row.String(), unicode.IsControl) || row.Width() > width {
				t.Errorf("row %q at width %d", row, width)
			}
		}
	})
}
