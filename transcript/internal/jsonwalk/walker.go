// Package jsonwalk reads the rows of logs, validating each while it picks fields, in one pass.
//
// Start with [NewDecoder], or drive a [Walker] by hand.
package jsonwalk

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"strconv"
)

// MaxDepth is as in encoding/json.
const MaxDepth = 10_000

// A Walker validates one JSON value while its caller picks fields from it, in one
// pass and with no allocation. A library takes a pass for each. On replies gjson needs
// four times as long and encoding/json longer still, which would double a first read:
// BenchmarkReply has the figures.
//
// Reading a value of another type skips it and gives the zero value. After a
// syntax error every method does nothing, so callers check Failed once, at the end.
type Walker struct {
	Data   []byte
	At     int
	depth  int
	Failed bool
}

func (w *Walker) fail() {
	w.Failed, w.At = true, len(w.Data)
}

// Peek is the next byte that is not white space, or 0 at the end.
func (w *Walker) Peek() byte {
	for w.At < len(w.Data) {
		c := w.Data[w.At]
		if c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
		w.At++
	}
	return 0
}

// Finished reports whether the value was valid and nothing follows it.
func (w *Walker) Finished() bool {
	w.Peek()
	return !w.Failed && w.At == len(w.Data)
}

// Enter and Next loop over an object ('{') or an array ('['):
//
//	for more := w.Enter('{'); more; more = w.Next('{') { w.Key(); w.Skip() }
func (w *Walker) Enter(opener byte) bool {
	if w.Peek() != opener {
		w.Skip()
		return false
	}
	w.At++
	if w.Peek() == closer(opener) {
		w.At++
		return false
	}
	if w.depth++; w.depth > MaxDepth {
		w.fail()
	}
	return !w.Failed
}

func (w *Walker) Next(opener byte) bool {
	switch w.Peek() {
	case ',':
		w.At++
		return true
	case closer(opener):
		w.At++
		w.depth--
	default:
		w.fail()
	}
	return false
}

// closer relies on ASCII, where both closing brackets are two after their opening ones.
func closer(opener byte) byte { return opener + 2 }

// Key reads a member's name and its colon.
func (w *Walker) Key() []byte {
	if data, start := w.Data, w.At+1; start < len(data) && data[start-1] == '"' {
		// Nearly every key is plain and has its colon right after it. This saves a twentieth of a scan.
		if end := skipPlain(data, start); end+1 < len(data) && data[end] == '"' && data[end+1] == ':' {
			w.At = end + 2
			return data[start:end]
		}
	}
	if w.Peek() != '"' {
		w.fail()
		return nil
	}
	key := w.Text()
	if w.Peek() != ':' {
		w.fail()
		return nil
	}
	w.At++
	return key
}

// Text reads a string. The result is only valid as long as data is.
func (w *Walker) Text() []byte {
	if w.Peek() != '"' {
		w.Skip()
		return nil
	}
	start := w.At
	escaped := w.skipString()
	switch {
	case w.Failed:
		return nil
	case escaped:
		return unquote(w.Data[start:w.At])
	}
	return w.Data[start+1 : w.At-1]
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

func (w *Walker) skipString() (escaped bool) {
	data, i := w.Data, w.At+1
	for i = skipPlain(data, i); i < len(data); i = skipPlain(data, i) {
		switch c := data[i]; {
		case c == '"':
			w.At = i + 1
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

// Skip passes over one value.
func (w *Walker) Skip() {
	switch w.Peek() {
	case '"':
		w.skipString()
	case '{':
		for more := w.Enter('{'); more; more = w.Next('{') {
			w.Key()
			w.Skip()
		}
	case '[':
		for more := w.Enter('['); more; more = w.Next('[') {
			w.Skip()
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

func (w *Walker) skipWord(word string) {
	if !bytes.HasPrefix(w.Data[w.At:], []byte(word)) {
		w.fail()
		return
	}
	w.At += len(word)
}

func (w *Walker) skipNumber() {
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

func (w *Walker) accept(c byte) bool {
	if w.At < len(w.Data) && w.Data[w.At] == c {
		w.At++
		return true
	}
	return false
}

func (w *Walker) skipDigits() {
	start := w.At
	for w.At < len(w.Data) && isDigit(w.Data[w.At]) {
		w.At++
	}
	if w.At == start {
		w.fail()
	}
}

func (w *Walker) IsTrue() bool {
	c := w.Peek()
	w.Skip()
	return c == 't'
}

// Member reads an object for the sake of one string in it.
func (w *Walker) Member(key string) (text []byte) {
	for more := w.Enter('{'); more; more = w.Next('{') {
		if string(w.Key()) == key {
			text = w.Text()
		} else {
			w.Skip()
		}
	}
	return text
}

// Amount reads a number from 0 to limit. Null is 0; anything else is not ok.
func (w *Walker) Amount(limit float64) (value float64, ok bool) {
	first := w.Peek()
	data, start := w.Data, w.At
	// Nearly every amount is a short whole number that a comma or a brace ends. This saves a tenth of a scan.
	end, whole := start, int64(0)
	for ; end < len(data) && end < start+15 && isDigit(data[end]); end++ {
		whole = whole*10 + int64(data[end]-'0')
	}
	if end > start && end < len(data) && (data[end] == ',' || data[end] == '}') && (first != '0' || end == start+1) {
		w.At, value = end, float64(whole)
	} else if w.Skip(); first != 'n' {
		var err error
		if value, err = strconv.ParseFloat(string(data[start:w.At]), 64); err != nil {
			return 0, false
		}
	}
	if !(0 <= value && value <= limit) {
		return 0, false
	}
	return value, true
}
