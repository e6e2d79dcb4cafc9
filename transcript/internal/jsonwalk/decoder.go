package jsonwalk

import (
	"reflect"
	"time"
	"unsafe"
)

// Raw is a value as JSON, or empty for null.
type Raw string

// A Decoder fills a struct as encoding/json does, from the members that its fields name in a tag such
// as `key:"id"`. It takes one pass, and strings point into the text.
//
// A field is a string, an int64 (a count; null is 0), a float64, a bool, a [Raw], a [time.Time], or a struct or slice of structs
// of such fields. A value of another type leaves it zero. A time is RFC 3339, or milliseconds since 1970.
type Decoder[T any] struct {
	fields []field
	limit  float64
}

// NewDecoder takes the largest count that can be right.
func NewDecoder[T any](limit float64) Decoder[T] {
	return Decoder[T]{fieldsOf(reflect.TypeFor[T](), 0), limit}
}

// Decode overwrites row. It is not sound if a count is negative, too large or not a number.
func (d Decoder[T]) Decode(text []byte, row *T) (valid, sound bool) {
	var zero T
	*row = zero
	run := decoding{Walker: Walker{Data: text}, limit: d.limit}
	run.object(d.fields, unsafe.Pointer(row))
	return run.Finished(), !run.unsound
}

type field struct {
	key    string
	offset uintptr
	kind   reflect.Kind
	typ    reflect.Type
	fields []field
}

func fieldsOf(t reflect.Type, offset uintptr) (fields []field) {
	for member := range t.Fields() {
		f := field{key: member.Tag.Get("key"), offset: offset + member.Offset, kind: member.Type.Kind(), typ: member.Type}
		switch {
		case member.Anonymous:
			fields = append(fields, fieldsOf(f.typ, f.offset)...)
			continue
		case f.typ == reflect.TypeFor[Raw]():
			f.kind = rawKind
		case f.typ == reflect.TypeFor[time.Time]():
			f.kind = timeKind
		case f.kind == reflect.Struct:
			f.fields = fieldsOf(f.typ, 0)
		case f.kind == reflect.Slice:
			f.fields = fieldsOf(f.typ.Elem(), 0)
		}
		fields = append(fields, f)
	}
	return fields
}

const (
	rawKind = reflect.UnsafePointer + 1 + iota
	timeKind
)

type decoding struct {
	Walker
	limit   float64
	unsound bool
}

func (d *decoding) object(fields []field, into unsafe.Pointer) {
members:
	for more := d.Enter('{'); more; more = d.Next('{') {
		key := d.Key()
		for i := range fields {
			if f := &fields[i]; f.key == string(key) {
				d.value(f, unsafe.Add(into, f.offset))
				continue members
			}
		}
		d.Skip()
	}
}

func (d *decoding) value(f *field, into unsafe.Pointer) {
	switch f.kind {
	case reflect.String:
		*(*string)(into) = view(d.Text())
	case reflect.Int64:
		n, ok := d.Amount(d.limit)
		*(*int64)(into), d.unsound = int64(n), d.unsound || !ok
	case reflect.Float64:
		*(*float64)(into), _ = d.Amount(d.limit)
	case reflect.Bool:
		*(*bool)(into) = d.IsTrue()
	case timeKind:
		*(*time.Time)(into) = d.Time()
	case rawKind:
		first, start := d.Peek(), d.At
		if d.Skip(); first != 'n' {
			*(*Raw)(into) = Raw(view(d.Data[start:d.At]))
		}
	case reflect.Struct:
		d.object(f.fields, into)
	case reflect.Slice:
		list := reflect.NewAt(f.typ, into).Elem()
		for more := d.Enter('['); more; more = d.Next('[') {
			list.Grow(1)
			list.SetLen(list.Len() + 1)
			d.object(f.fields, list.Index(list.Len()-1).Addr().UnsafePointer())
		}
	default:
		panic("jsonwalk: cannot decode into a " + f.typ.String())
	}
}

// Time reads RFC 3339, or milliseconds since 1970. It is zero for anything else.
func (w *Walker) Time() time.Time {
	const endOfYear9999 = 253402300799999
	var milliseconds int64
	if w.Peek() != '"' {
		n, _ := w.Amount(endOfYear9999)
		milliseconds = int64(n)
	} else if at := (time.Time{}); at.UnmarshalText(w.Text()) == nil {
		milliseconds = at.UnixMilli()
	}
	if milliseconds < 1000 || milliseconds > endOfYear9999 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}

// Find is the string at a path of keys, or "". It reads no further, so the rest of text need not be valid.
func Find(text []byte, path ...string) string {
	w := Walker{Data: text}
	for _, key := range path {
		more := w.Enter('{')
		for ; more && string(w.Key()) != key; more = w.Next('{') {
			w.Skip()
		}
		if !more {
			return ""
		}
	}
	return view(w.Text())
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
