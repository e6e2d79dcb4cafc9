package anchor

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const maxPatternSize = 16 << 10

type tokenKind int

const (
	punctuation tokenKind = iota
	word
	quoted     // text is what stands between the quotes
	boolean    // text is the word, which a minifier writes as !0 or !1
	identifier // a hole; text is its name
	run        // a hole; text is its name
)

type token struct {
	kind tokenKind
	text string
}

func (t token) isHole() bool { return t.kind == identifier || t.kind == run }

// telling estimates how rare a literal is in a program.
func (t token) telling() int {
	switch {
	case t.isHole() || t.kind == boolean:
		return 0
	case t.kind == punctuation:
		return 1
	case t.kind == word && reserved[t.text]:
		return 2
	}
	return 3 * len(t.text)
}

// A Pattern is compiled, immutable and safe for concurrent use.
type Pattern struct {
	source   string
	tokens   []token
	locator  int // the token that is searched for first
	from, to int // the tokens between ⟦ and ⟧
}

// Compile parses a pattern, whose syntax the package comment gives.
func Compile(source string) (*Pattern, error) {
	if len(source) > maxPatternSize {
		return nil, fmt.Errorf("pattern is longer than %d KiB", maxPatternSize>>10)
	}
	p := &Pattern{source: source}
	err := p.tokenize()
	if err == nil {
		err = p.chooseLocator()
	}
	if err != nil {
		return nil, fmt.Errorf("pattern %s: %w", source, err)
	}
	return p, nil
}

// String is the pattern as it was written.
func (p *Pattern) String() string { return p.source }

func (p *Pattern) tokenize() error {
	marks := ""
	for rest := strings.TrimSpace(p.source); rest != ""; rest = strings.TrimSpace(rest) {
		r, size := utf8.DecodeRuneInString(rest)
		switch r {
		case '⟦':
			p.from, marks = len(p.tokens), marks+"⟦"
		case '⟧':
			p.to, marks = len(p.tokens), marks+"⟧"
		case '«':
			name, _, closed := strings.Cut(rest[size:], "»")
			hole, ok := parseHole(name)
			if !closed || !ok {
				return errors.New("write a hole as «name» or «name…»")
			}
			p.tokens, size = append(p.tokens, hole), len("«"+name+"»")
		default:
			var literal token
			literal, size = parseLiteral(rest)
			p.tokens = append(p.tokens, literal)
		}
		rest = rest[size:]
	}
	if marks == "" {
		p.to = len(p.tokens)
	} else if marks != "⟦⟧" {
		return errors.New("mark the part to edit with one ⟦ and then one ⟧")
	}
	return nil
}

func parseHole(text string) (token, bool) {
	name, isRun := strings.CutSuffix(strings.Replace(text, "...", "…", 1), "…")
	valid := wordEnd([]byte(name), 0) == len(name) && (name != "" || isRun)
	if name == "_" {
		name = ""
	}
	if isRun {
		return token{run, name}, valid
	}
	return token{identifier, name}, valid
}

func parseLiteral(text string) (literal token, size int) {
	if cut := strings.IndexAny(text, "«⟦⟧"); cut >= 0 {
		text = text[:cut]
	}
	src := []byte(text)
	if isQuote(src[0]) {
		if end := stringEnd(src, 0); end > 0 {
			return token{quoted, text[1 : end-1]}, end
		}
	}
	if value, size := booleanAt(src); size > 0 {
		return token{boolean, value}, size
	}
	if end := wordEnd(src, 0); end > 0 {
		return token{word, text[:end]}, end
	}
	return token{punctuation, text[:1]}, 1
}

func (p *Pattern) chooseLocator() error {
	best := 0
	for i, t := range p.tokens {
		if t.kind == run {
			break
		}
		if t.telling() > best {
			p.locator, best = i, t.telling()
		}
	}
	if best == 0 {
		return errors.New("it needs literal text to search for, before any «…»")
	}
	if p.tokens[len(p.tokens)-1].kind == run {
		return errors.New("«…» needs something after it, to know where to stop")
	}
	return nil
}
