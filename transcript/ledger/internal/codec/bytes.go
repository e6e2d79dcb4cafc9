package codec

import (
	"encoding/binary"
	"math/bits"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// The first strings of a value are written once, and after that by their number.
const numberedStrings = 32

// A Memory is what one goroutine reuses from value to value. The zero value is ready to use.
type Memory struct {
	data    []byte
	at      int
	strings []string
	time    int64 // each is written as the step from the one before
}

// Append adds value to data as compact bytes.
func (c Codec[T]) Append(m *Memory, data []byte, value *T) []byte {
	m.strings, m.time = m.strings[:0], 0
	return m.encode(data, c.root, unsafe.Pointer(value))
}

func (m *Memory) encode(data []byte, s *shape, p unsafe.Pointer) []byte {
	switch s.kind {
	case isBool, isByte:
		return append(data, *(*byte)(p))
	case isInt:
		return binary.AppendUvarint(data, *(*uint64)(p))
	case isHash, isFloat:
		return binary.LittleEndian.AppendUint64(data, *(*uint64)(p))
	case isTime:
		before := m.time
		m.time = (*time.Time)(p).UnixMilli()
		return binary.AppendUvarint(data, uint64(m.time-before))
	case isString:
		text := *(*string)(p)
		if number := slices.Index(m.strings, text); number >= 0 {
			return append(data, byte(number))
		}
		m.remember(text)
		return append(binary.AppendUvarint(data, uint64(numberedStrings+len(text))), text...)
	case isPointer:
		return m.encode(data, s.elem, *(*unsafe.Pointer)(p))
	case isSlice:
		data = binary.AppendUvarint(data, uint64((*slice)(p).len))
		for i := range (*slice)(p).len {
			data = m.encode(data, s.elem, s.item(p, i))
		}
		return data
	}
	present := s.present(p)
	for data = binary.AppendUvarint(data, present); present != 0; present &= present - 1 {
		f := &s.fields[bits.TrailingZeros64(present)]
		data = m.encode(data, &f.shape, unsafe.Add(p, f.offset))
	}
	return data
}

func (m *Memory) remember(text string) {
	if len(m.strings) < numberedStrings {
		m.strings = append(m.strings, text)
	}
}

// Decode fills a value that is zero, but for empty slices whose room it reuses.
// It trusts data to be what [Codec.Append] gave for the same [Codec.Layout], and keeps none of it.
func (c Codec[T]) Decode(m *Memory, data []byte, value *T) {
	m.data, m.at, m.strings, m.time = data, 0, m.strings[:0], 0
	m.decode(c.root, unsafe.Pointer(value))
	m.data = nil
}

func (m *Memory) decode(s *shape, p unsafe.Pointer) {
	switch s.kind {
	case isBool, isByte:
		*(*byte)(p) = m.data[m.at]
		m.at++
	case isInt:
		*(*uint64)(p) = m.number()
	case isHash, isFloat:
		*(*uint64)(p) = binary.LittleEndian.Uint64(m.data[m.at:])
		m.at += 8
	case isTime:
		m.time += int64(m.number())
		*(*time.Time)(p) = time.UnixMilli(m.time).UTC()
	case isString:
		number := int(m.number())
		if number < numberedStrings {
			*(*string)(p) = m.strings[number]
			return
		}
		text := string(m.data[m.at:][:number-numberedStrings])
		m.at += len(text)
		m.remember(text)
		*(*string)(p) = text
	case isPointer:
		*(*unsafe.Pointer)(p) = reflect.New(s.elem.of).UnsafePointer()
		m.decode(s.elem, *(*unsafe.Pointer)(p))
	case isSlice:
		count, items := int(m.number()), reflect.NewAt(s.of, p).Elem()
		reused := items.Cap() > 0
		items.Grow(count)
		if items.SetLen(count); reused {
			items.Clear()
		}
		for i := range count {
			m.decode(s.elem, s.item(p, i))
		}
	case isStruct:
		for present := m.number(); present != 0; present &= present - 1 {
			if f := &s.fields[bits.TrailingZeros64(present)]; f.kind == isInt { // most are, and this spares a call
				*(*uint64)(unsafe.Add(p, f.offset)) = m.number()
			} else {
				m.decode(&f.shape, unsafe.Add(p, f.offset))
			}
		}
	}
}

func (m *Memory) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := m.data[m.at]
		m.at++
		n |= uint64(b&0x7f) << (shift & 63)
		if b < 0x80 {
			return n
		}
	}
}
