package markdown

import (
	"regexp"
	"strings"
	"testing"
)

func TestNothingActiveGetsThrough(t *testing.T) {
	for source, want := range map[string]string{
		"<script>alert(1)</script>":         "&lt;script&gt;alert(1)&lt;/script&gt;",
		"a <img src=x onerror=y> b":         "a &lt;img src=x onerror=y&gt; b",
		"![cat](https://example.com/c.png)": `<a href="https://example.com/c.png">[image] cat</a>`,
		"![](data:image/png;base64,AA)":     "[image] ",
		"[x *y*](JavaScript:alert(1))":      "x <em>y</em>",
		"<javascript:alert(1)>":             "javascript:alert(1)",
		"[main.go](/api/sessions)":          "main.go",
		"see https://example.com/a":         `see <a href="https://example.com/a">https://example.com/a</a>`,
	} {
		if got := HTML([]byte(source)); got != "<p>"+want+"</p>\n" {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestAnOverLongLineIsShownPlain(t *testing.T) {
	if got := HTML([]byte(strings.Repeat("> ", maxLine))); !strings.HasPrefix(got, `<pre class="plain">&gt; &gt; `) {
		t.Errorf("%.60s", got)
	}
}

const reply = "# Title\n\nA paragraph\nof two lines.\n\n1. one\n\n2. two\n\n   more of two\n\n```go\nfunc a() {\n\n}\n```\n\n" +
	"| a | b |\n|--:|---|\n| 1 | 2 |\n\n> quoted\n\n    indented\n\n    code\n\nSetext\n---\n\n- [x] done\n\nThe end.\n"

func TestAStreamRendersAsTheWholeDoes(t *testing.T) {
	for _, size := range []int{1, 3, 17, 60} {
		var stream Stream
		var settled string
		for at := 0; at < len(reply); at += size {
			end := min(at+size, len(reply))
			stream.Write(reply[at:end])
			more, tail := stream.Flush()
			if settled += more; settled+tail != HTML([]byte(reply[:end])) {
				t.Fatalf("in pieces of %d, %q renders as\n%s", size, reply[:end], settled+tail)
			}
		}
		if string(stream.open) != "The end.\n" {
			t.Errorf("still rendering %q at each piece", stream.open)
		}
	}
}

var (
	tag     = regexp.MustCompile(`<[^>]*>`)
	safeTag = regexp.MustCompile(`^</?(p|br|hr|h[1-6]|em|strong|del|pre|pre class="plain"|ul|li|blockquote|table|thead|tbody|tr|a|code|ol|t[hd]|` +
		`a href="(?i:https?://|mailto:)[^"]*"|code class="[^"]*"|ol start="\d+"|t[hd] align="\w+"|input( checked="")? disabled="" type="checkbox")>$`)
)

func FuzzHTML(f *testing.F) {
	f.Add(reply)
	f.Add("[a]: javascript:x\n\n![a] [![b](http://c)](//d) <a@b.c> www.example.com ftp://example.com")
	f.Fuzz(func(t *testing.T, source string) {
		var stream Stream
		stream.Write(source)
		settled, tail := stream.Flush()
		for _, found := range tag.FindAllString(settled+tail, -1) {
			if !safeTag.MatchString(found) {
				t.Fatalf("%q renders with %s", source, strings.TrimSpace(found))
			}
		}
	})
}
