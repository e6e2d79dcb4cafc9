package transcript

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"strconv"
)

const maxDepth = 10_000

// A walker validates one JSON value while its caller picks fields from it, in one
// pass and with no allocation. A library takes a pass for each. On replies gjson needs
// four times as long and encoding/json longer still, which would double a first read:
// BenchmarkReply has the figures.
//
// Reading a value of another type skips it and gives the zero value. After a
// syntax error every method does nothing, so callers check failed once, at the end.
type walker struct {
	data   []byte
	at     int
	depth  int
	failed bool
}

func (w *walker) fail() {
	w.failed, w.at = true, len(w.data)
}

// peek is the next byte that is not white space, or 0 at the end.
func (w *walker) peek() byte {
	for w.at < len(w.data) {
		c := w.data[w.at]
		if c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
		w.at++
	}
	return 0
}

// finished reports whether the value was valid and nothing follows it.
func (w *walker) finished() bool {
	w.peek()
	return !w.failed && w.at == len(w.data)
}

// enter and next loop over an object ('{') or an array ('['):
//
//	for more := w.enter('{'); more; more = w.next('{') { w.key(); w.skip() }
func (w *walker) enter(opener byte) bool {
	if w.peek() != opener {
		w.skip()
		return false
	}
	w.at++
	if w.peek() == closer(opener) {
		w.at++
		return false
	}
	if w.depth++; w.depth > maxDepth {
		w.fail()
	}
	return !w.failed
}

func (w *walker) next(opener byte) bool {
	switch w.peek() {
	case ',':
		w.at++
		return true
	case closer(opener):
		w.at++
		w.depth--
	default:
		w.fail()
	}
	return false
}

// closer relies on ASCII, where both closing brackets are two after their opening ones.
func closer(opener byte) byte { return opener + 2 }

func (w *walker) key() []byte {
	if data, start := w.data, w.at+1; start < len(data) && data[start-1] == '"' {
		// Nearly every key is plain and has its colon right after it. This saves a twentieth of a scan.
		if end := skipPlain(data, start); end+1 < len(data) && data[end] == '"' && data[end+1] == ':' {
			w.at = end + 2
			return data[start:end]
		}
	}
	if w.peek() != '"' {
		w.fail()
		return nil
	}
	key := w.text()
	if w.peek() != ':' {
		w.fail()
		return nil
	}
	w.at++
	return key
}

// text reads a string. The result is only valid as long as data is.
func (w *walker) text() []byte {
	if w.peek() != '"' {
		w.skip()
		return nil
	}
	start := w.at
	escaped := w.skipString()
	switch {
	case w.failed:
		return nil
	case escaped:
		return unquote(w.data[start:w.at])
	}
	return w.data[start+1 : w.at-1]
}

func unquote(quoted []byte) []byte {
	var text string
	_ = json.Unmarshal(quoted, &text) // skipString has validated it
	return []byte(text)
}

// skipPlain goes eight bytes at a time to the first quote, backslash or control
// character, or to where fewer than eight are left.
func skipPlain(data []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i : i+8])
		// Flipping one bit moves the quote next to the control characters, so one subtraction finds both.
		if special := (((word ^ ones*2) - ones*0x21) | ((word ^ ones*'\\') - ones)) &^ word & highs; special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	return i
}

func (w *walker) skipString() (escaped bool) {
	data, i := w.data, w.at+1
	for i = skipPlain(data, i); i < len(data); i = skipPlain(data, i) {
		switch c := data[i]; {
		case c == '"':
			w.at = i + 1
			return escaped
		case c == '\\':
			if escaped = true; i+1 < len(data) && shortEscape[data[i+1]] {
				i += 2
				continue
			}
			if !isUnicodeEscape(data[i:]) {
				w.fail()
				return false
			}
			i += len(`\u0000`)
		case c < ' ':
			w.fail()
			return false
		default:
			i++
		}
	}
	w.fail()
	return false
}

// shortEscape is a table, as the processor cannot guess the branches of a switch over text.
var shortEscape = [256]bool{'n': true, 't': true, '"': true, '\\': true, '/': true, 'r': true, 'b': true, 'f': true}

func isUnicodeEscape(e []byte) bool {
	return len(e) >= 6 && e[1] == 'u' && isHex(e[2]) && isHex(e[3]) && isHex(e[4]) && isHex(e[5])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isHex(c byte) bool   { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

func (w *walker) skip() {
	switch w.peek() {
	case '"':
		w.skipString()
	case '{':
		for more := w.enter('{'); more; more = w.next('{') {
			w.key()
			w.skip()
		}
	case '[':
		for more := w.enter('['); more; more = w.next('[') {
			w.skip()
		}
	case 't':
		w.skipWord("true")
	case 'f':
		w.skipWord("false")
	case 'n':
		w.skipWord("null")
	default:
		w.skipNumber()
	}
}

func (w *walker) skipWord(word string) {
	if !bytes.HasPrefix(w.data[w.at:], []byte(word)) {
		w.fail()
		return
	}
	w.at += len(word)
}

func (w *walker) skipNumber() {
	w.accept('-')
	if !w.accept('0') {
		w.skipDigits()
	}
	if w.accept('.') {
		w.skipDigits()
	}
	if w.accept('e') || w.accept('E') {
		_ = w.accept('+') || w.accept('-')
		w.skipDigits()
	}
}

func (w *walker) accept(c byte) bool {
	if w.at < len(w.data) && w.data[w.at] == c {
		w.at++
		return true
	}
	return false
}

func (w *walker) skipDigits() {
	start := w.at
	for w.at < len(w.data) && isDigit(w.data[w.at]) {
		w.at++
	}
	if w.at == start {
		w.fail()
	}
}

func (w *walker) isTrue() bool {
	c := w.peek()
	w.skip()
	return c == 't'
}

// member reads an object for the sake of one string in it.
func (w *walker) member(key string) (text []byte) {
	for more := w.enter('{'); more; more = w.next('{') {
		if string(w.key()) == key {
			text = w.text()
		} else {
			w.skip()
		}
	}
	return text
}

// amount reads a number from 0 to limit. Null is 0; anything else is not ok.
func (w *walker) amount(limit float64) (value float64, ok bool) {
	first := w.peek()
	data, start := w.data, w.at
	// Nearly every amount is a short whole number that a comma or a brace ends. This saves a tenth of a scan.
	end, whole := start, int64(0)
	for ; end < len(data) && end < start+15 && isDigit(data[end]); end++ {
		whole = whole*10 + int64(data[end]-'0')
	}
	if end > start && end < len(data) && (data[end] == ',' || data[end] == '}') && (first != '0' || end == start+1) {
		w.at, value = end, float64(whole)
	} else if w.skip(); first != 'n' {
		var err error
		if value, err = strconv.ParseFloat(string(data[start:w.at]), 64); err != nil {
			return 0, false
		}
	}
	if !(0 <= value && value <= limit) {
		return 0, false
	}
	return value, true
}
