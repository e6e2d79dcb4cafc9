package anchor

import (
	"bytes"
	"strings"
)

// This file knows just enough JavaScript to step over balanced code. Functions
// that return an end offset return -1 when the construct is not closed.

const maxNesting = 2000

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

var (
	reserved = wordSet(`await break case catch class const continue debugger default delete do else export
		extends false finally for function if import in instanceof let new null return super switch this
		throw true try typeof var void while with yield`)
	takesOperand   = wordSet("await case delete do else in instanceof new of return throw typeof void yield")
	takesCondition = wordSet("for if while with")
)

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isQuote(c byte) bool { return c == '"' || c == '\'' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

func spaceEnd(src []byte, at int) int {
	for at < len(src) && isSpace(src[at]) {
		at++
	}
	return at
}

func spaceStart(src []byte, at int) int {
	for at > 0 && isSpace(src[at-1]) {
		at--
	}
	return at
}

func wordEnd(src []byte, at int) int {
	for at < len(src) && isWordByte(src[at]) {
		at++
	}
	return at
}

func wordStart(src []byte, at int) int {
	for at > 0 && isWordByte(src[at-1]) {
		at--
	}
	return at
}

// booleanAt reads true or false, in either spelling, from the start of src. The size is 0 if it is neither.
func booleanAt(src []byte) (value string, size int) {
	switch text := src[:wordEnd(src, min(1, len(src)))]; string(text) {
	case "true", "!0":
		return "true", len(text)
	case "false", "!1":
		return "false", len(text)
	}
	return "", 0
}

func stringEnd(src []byte, open int) int {
	for at := open + 1; at < len(src) && src[at] != '\n'; at++ {
		switch src[at] {
		case '\\':
			at++
		case src[open]:
			return at + 1
		}
	}
	return -1
}

func regexpEnd(src []byte, open int) int {
	inClass := false
	for at := open + 1; at < len(src) && src[at] != '\n'; at++ {
		switch src[at] {
		case '\\':
			at++
		case '[', ']':
			inClass = src[at] == '['
		case '/':
			if !inClass {
				return wordEnd(src, at+1)
			}
		}
	}
	return -1
}

// keywordBefore is the word that ends at offset, unless it is a property name.
func keywordBefore(src []byte, offset int) []byte {
	start := wordStart(src, offset)
	if start > 0 && src[start-1] == '.' && !bytes.HasSuffix(src[:start], []byte("...")) {
		return nil
	}
	return src[start:offset]
}

// A walker steps over code one whole unit at a time: a token, or a bracket with all that it holds.
type walker struct {
	src      []byte
	at       int
	reached  int  // the furthest offset looked at, for the search's budget
	last     int  // where the previous token ended
	afterIf  bool // that token was the bracket of an if, for, while or with
	depth    int
	afterLit bool // that token was a regular expression
}

func newWalker(src []byte, at int) *walker {
	return &walker{src: src, at: at, reached: at, last: spaceStart(src, at)}
}

// expectsOperand tells whether a slash here starts a regular expression rather than divides.
func (w *walker) expectsOperand() bool {
	if w.last == 0 || w.afterIf {
		return true
	}
	switch c := w.src[w.last-1]; {
	case w.afterLit || c == ')' || c == ']' || c == '`' || isQuote(c):
		return false
	case isWordByte(c):
		return takesOperand[string(keywordBefore(w.src, w.last))]
	case c == '+' || c == '-':
		return w.last < 2 || w.src[w.last-2] != c
	}
	return true
}

// step moves past the next unit. It is false at a closing bracket, and on code that does not close.
func (w *walker) step() bool {
	w.at = spaceEnd(w.src, w.at)
	if w.at >= len(w.src) {
		w.reached = len(w.src)
		return false
	}
	rest := w.src[w.at:]
	end, afterIf, afterLit := w.at+1, false, false
	switch c := rest[0]; {
	case bytes.HasPrefix(rest, []byte("//")):
		return w.skipComment("\n")
	case bytes.HasPrefix(rest, []byte("/*")):
		return w.skipComment("*/")
	case c == ')' || c == ']' || c == '}':
		return false
	case c == '(' || c == '[' || c == '{':
		afterIf = c == '(' && takesCondition[string(keywordBefore(w.src, w.last))]
		end = w.bracketEnd(w.at)
	case c == '`':
		end = w.templateEnd(w.at)
	case isQuote(c):
		end = w.unlessOpen(stringEnd(w.src, w.at))
	case c == '/' && w.expectsOperand():
		end, afterLit = w.unlessOpen(regexpEnd(w.src, w.at)), true
	case isWordByte(c):
		end = wordEnd(w.src, w.at)
	}
	if end < 0 {
		return false
	}
	w.at, w.last, w.reached, w.afterIf, w.afterLit = end, end, max(w.reached, end), afterIf, afterLit
	return true
}

// unlessOpen charges a construct that never closed with the rest of the source.
func (w *walker) unlessOpen(end int) int {
	if end < 0 {
		w.reached = len(w.src)
	}
	return end
}

func (w *walker) skipComment(closer string) bool {
	length := w.unlessOpen(bytes.Index(w.src[w.at+2:], []byte(closer)))
	if length >= 0 {
		w.at += 2 + length + len(closer)
		w.reached = max(w.reached, w.at)
	}
	return length >= 0
}

func (w *walker) bracketEnd(open int) int {
	if w.depth == maxNesting {
		return -1
	}
	inner := walker{src: w.src, at: open + 1, last: open + 1, depth: w.depth + 1}
	for inner.step() {
	}
	w.reached = max(w.reached, inner.reached, inner.at)
	closer := ")]}"[strings.IndexByte("([{", w.src[open])]
	if inner.at == len(w.src) || w.src[inner.at] != closer {
		return -1
	}
	return inner.at + 1
}

func (w *walker) templateEnd(open int) int {
	for at := open + 1; at < len(w.src); {
		switch {
		case w.src[at] == '`':
			return at + 1
		case w.src[at] == '\\':
			at += 2
		case bytes.HasPrefix(w.src[at:], []byte("${")):
			if at = w.bracketEnd(at + 1); at < 0 {
				return -1
			}
		default:
			at++
		}
	}
	return w.unlessOpen(-1)
}
