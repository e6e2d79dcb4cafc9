// Package codec encodes structs several times as fast as encoding/json does, as compact bytes or as JSON.
// It works from a type's own fields, so a new field needs no change here. Start with [For].
package codec

import (
	"fmt"
	"reflect"
	"strings"
	"time"
	"unsafe"
)

// A Codec is for one struct type. Its fields must be exported, and hold booleans, numbers,
// strings, times (kept to the millisecond), or structs, pointers and slices of those.
type Codec[T any] struct{ root *shape }

// For panics on a type that it cannot encode.
func For[T any]() Codec[T] { return Codec[T]{shapeOf(reflect.TypeFor[T]())} }

// Layout changes whenever bytes that were encoded before would be misread.
func (c Codec[T]) Layout() string { return string(c.root.describe(nil)) }

type kind uint8

const (
	isBool kind = iota
	isByte
	isInt
	isHash // a uint64, whose high bits are usually set
	isFloat
	isString
	isTime
	isStruct
	isPointer
	isSlice
)

type shape struct {
	kind   kind
	of     reflect.Type
	size   uintptr
	elem   *shape  // of a pointer or slice
	fields []field // of a struct, with those of the structs that it embeds
}

type field struct {
	shape
	offset uintptr
	key    string // as in JSON, with its quotes and colon
	quoted bool   // a number that JSON has as a string
}

// A slice is the memory of any slice.
type slice struct {
	data     unsafe.Pointer
	len, cap int
}

var simpleKinds = [...]reflect.Kind{isBool: reflect.Bool, isByte: reflect.Uint8, isInt: reflect.Int64,
	isHash: reflect.Uint64, isFloat: reflect.Float64, isString: reflect.String}

func shapeOf(t reflect.Type) *shape {
	s := &shape{of: t, size: t.Size()}
	for k, simple := range simpleKinds {
		if t.Kind() == simple {
			s.kind = kind(k)
			return s
		}
	}
	switch {
	case t.Kind() == reflect.Int && s.size == 8:
		s.kind = isInt
	case t == reflect.TypeFor[time.Time]():
		s.kind = isTime
	case t.Kind() == reflect.Pointer:
		s.kind, s.elem = isPointer, shapeOf(t.Elem())
	case t.Kind() == reflect.Slice:
		s.kind, s.elem = isSlice, shapeOf(t.Elem())
	case t.Kind() == reflect.Struct:
		s.kind, s.fields = isStruct, fieldsOf(t, 0)
	}
	if s.kind == isBool || len(s.fields) > 64 {
		panic(fmt.Sprint("codec: cannot encode ", t))
	}
	return s
}

func fieldsOf(t reflect.Type, base uintptr) (fields []field) {
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "-":
		case f.Anonymous && name == "":
			fields = append(fields, fieldsOf(f.Type, base+f.Offset)...)
		default:
			if name == "" {
				name = f.Name
			}
			fields = append(fields, field{*shapeOf(f.Type), base + f.Offset, `"` + name + `":`, strings.Contains(options, "string")})
		}
	}
	return fields
}

func (s *shape) describe(text []byte) []byte {
	text = append(text, '(', 'a'+byte(s.kind))
	if s.elem != nil {
		text = s.elem.describe(text)
	}
	for _, f := range s.fields {
		text = f.describe(append(text, f.key...))
	}
	return append(text, ')')
}

// present has a bit for each field of a struct that is not zero. The others are left out of both encodings.
func (s *shape) present(base unsafe.Pointer) (set uint64) {
	for i := range s.fields {
		var used bool
		f := &s.fields[i]
		switch p := unsafe.Add(base, f.offset); f.kind {
		case isBool, isByte:
			used = *(*byte)(p) != 0
		case isInt, isHash, isFloat:
			used = *(*uint64)(p) != 0
		case isPointer:
			used = *(*unsafe.Pointer)(p) != nil
		case isString:
			used = *(*string)(p) != ""
		case isTime:
			used = !(*time.Time)(p).IsZero()
		case isSlice:
			used = (*slice)(p).len != 0
		case isStruct:
			used = f.present(p) != 0
		}
		if used {
			set |= 1 << i
		}
	}
	return set
}

func (s *shape) item(p unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add((*slice)(p).data, uintptr(i)*s.elem.size)
}
