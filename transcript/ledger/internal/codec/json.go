package codec

import (
	"encoding/json"
	"math/bits"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// AppendJSON adds value to text as JSON that encoding/json reads back. Every field that is zero is left out.
func (c Codec[T]) AppendJSON(text []byte, value *T) []byte {
	return appendJSON(text, c.root, unsafe.Pointer(value))
}

// appendJSON gives other packages copies only, or the compiler would move every value that it is given to the heap.
func appendJSON(text []byte, s *shape, p unsafe.Pointer) []byte {
	switch s.kind {
	case isBool:
		return strconv.AppendBool(text, *(*bool)(p))
	case isByte:
		return strconv.AppendUint(text, uint64(*(*byte)(p)), 10)
	case isInt:
		return strconv.AppendInt(text, *(*int64)(p), 10)
	case isHash:
		return strconv.AppendUint(text, *(*uint64)(p), 10)
	case isFloat:
		return strconv.AppendFloat(text, *(*float64)(p), 'g', -1, 64)
	case isTime:
		at := time.Unix((*time.Time)(p).Unix(), int64((*time.Time)(p).Nanosecond()))
		return append(at.UTC().AppendFormat(append(text, '"'), time.RFC3339Nano), '"')
	case isString:
		return appendString(text, *(*string)(p))
	case isPointer:
		return appendJSON(text, s.elem, *(*unsafe.Pointer)(p))
	case isSlice:
		text = append(text, '[')
		for i := range (*slice)(p).len {
			text = append(appendJSON(text, s.elem, s.item(p, i)), ',')
		}
		return closeWith(text, ']')
	}
	text = append(text, '{')
	for present := s.present(p); present != 0; present &= present - 1 {
		f := &s.fields[bits.TrailingZeros64(present)]
		if text = append(text, f.key...); f.quoted {
			text = append(appendJSON(append(text, '"'), &f.shape, unsafe.Add(p, f.offset)), '"', ',')
		} else {
			text = append(appendJSON(text, &f.shape, unsafe.Add(p, f.offset)), ',')
		}
	}
	return closeWith(text, '}')
}

func closeWith(text []byte, bracket byte) []byte {
	if text[len(text)-1] == ',' {
		text = text[:len(text)-1]
	}
	return append(text, bracket)
}

func appendString(text []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			escaped, _ := json.Marshal(strings.Clone(s)) // a string always encodes
			return append(text, escaped...)
		}
	}
	return append(append(append(text, '"'), s...), '"')
}
