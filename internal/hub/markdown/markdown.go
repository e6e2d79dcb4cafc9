// Package markdown renders an agent's prose as HTML that is safe in the hub's
// page: raw HTML stays text, an image becomes a link, and a link goes only to
// the web or to mail.
package markdown

import (
	"bytes"
	"html"
	"regexp"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	renderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Text past either limit is shown plain. The parser's time can grow with the square of a line's length.
const (
	maxMarkdown = 512 << 10
	maxLine     = 8 << 10
)

func tooLong(source []byte) bool {
	for line := range bytes.Lines(source) {
		if len(line) > maxLine {
			return true
		}
	}
	return len(source) > maxMarkdown
}

var engine = sync.OnceValue(func() goldmark.Markdown {
	withoutHTML := parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	return goldmark.New(
		goldmark.WithParser(withoutHTML),
		goldmark.WithRendererOptions(renderer.WithHardWraps()),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), // the CSP allows no style
			extension.Strikethrough, extension.Linkify, extension.TaskList,
		),
	)
})

func without(parsers []util.PrioritizedValue, unwanted any) (kept []util.PrioritizedValue) {
	for _, p := range parsers {
		if p.Value != unwanted {
			kept = append(kept, p)
		}
	}
	return kept
}

// HTML renders a whole text.
func HTML(source []byte) string {
	if tooLong(source) {
		return `<pre class="plain">` + html.EscapeString(string(source)) + "</pre>"
	}
	document := engine().Parser().Parse(text.NewReader(source))
	tameLinks(document, source)
	var out bytes.Buffer
	_ = engine().Renderer().Render(&out, source, document) // a Buffer does not fail
	return out.String()
}

var safeLink = regexp.MustCompile(`^(?i)(https?://|mailto:)`)

func tameLinks(parent ast.Node, source []byte) {
	for node, next := parent.FirstChild(), ast.Node(nil); node != nil; node = next {
		next = node.NextSibling()
		tameLinks(node, source)
		switch link := node.(type) {
		case *ast.Image:
			link.InsertBefore(link, link.FirstChild(), ast.NewString([]byte("[image] ")))
			relink(link, link.Destination)
		case *ast.Link:
			relink(link, link.Destination)
		case *ast.AutoLink:
			if link.AutoLinkType == ast.AutoLinkURL && !safeLink.Match(link.URL(source)) {
				parent.ReplaceChild(parent, link, ast.NewString(link.Label(source)))
			}
		}
	}
}

// relink replaces a node with a plain link or, if its destination is not safe, with its text.
func relink(node ast.Node, destination []byte) {
	parent := node.Parent()
	link := ast.NewLink()
	link.Destination = destination
	if safeLink.Match(destination) {
		parent.InsertBefore(parent, node, link)
	}
	for node.HasChildren() {
		if link.Parent() != nil {
			link.AppendChild(link, node.FirstChild())
		} else {
			parent.InsertBefore(parent, node, node.FirstChild())
		}
	}
	parent.RemoveChild(parent, node)
}

// A Stream renders a text that is still growing. Blocks that more text cannot
// change are rendered once, so a long reply costs no more per piece than a short one.
type Stream struct{ open []byte }

// Write adds a piece.
func (s *Stream) Write(piece string) { s.open = append(s.open, piece...) }

// Flush returns the HTML that has become final since the last call, and that of the rest so far.
func (s *Stream) Flush() (settled, tail string) {
	if cut := settledLength(s.open); cut > 0 {
		settled, s.open = HTML(s.open[:cut]), s.open[cut:]
	}
	return settled, HTML(s.open)
}

// settledLength is where the last top-level block begins that follows a blank
// line and whose first line is complete.
func settledLength(source []byte) int {
	// A link's definition can come anywhere, so a text with one stays whole.
	if tooLong(source) || bytes.Contains(source, []byte("]: ")) {
		return 0
	}
	complete := source[:bytes.LastIndexByte(source, '\n')+1]
	document := engine().Parser().Parse(text.NewReader(complete))
	for block := document.LastChild(); block != nil; block = block.PreviousSibling() {
		start := bytes.LastIndexByte(complete[:min(max(0, block.Pos()), len(complete))], '\n') + 1
		if bytes.HasSuffix(complete[:start], []byte("\n\n")) {
			return start
		}
	}
	return 0
}
