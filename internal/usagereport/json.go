package usagereport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"runtime"
	"slices"

	"github.com/tidwall/pretty"
	"golang.org/x/sync/errgroup"
)

const (
	indent    = "  "
	chunkRows = 64
)

// inChunks calls work on every core, for ranges that cover 0 to count.
func inChunks(count int, work func(from, to int) error) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for from := 0; from < count; from += chunkRows {
		workers.Go(func() error { return work(from, min(from+chunkRows, count)) })
	}
	return workers.Wait()
}

// WriteJSON encodes a long list on every core, as that is a quarter of a report by session.
func (r Report) WriteJSON(w io.Writer) error {
	var parts [][]byte
	before := "{"
	for _, key := range slices.Sorted(maps.Keys(r.JSON)) {
		value, err := encodeMember(r.JSON[key])
		if err != nil {
			return err
		}
		parts = append(append(parts, fmt.Appendf(nil, "%s\n%s%q: ", before, indent, key)), value...)
		before = ","
	}
	for _, part := range append(parts, []byte("\n}\n")) {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func encodeMember(value any) (parts [][]byte, err error) {
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice || list.Len() <= chunkRows {
		text, err := indented(value)
		return [][]byte{text}, err
	}
	parts = make([][]byte, (list.Len()+chunkRows-1)/chunkRows)
	err = inChunks(list.Len(), func(from, to int) error {
		text, err := indented(list.Slice(from, to).Interface())
		if err != nil {
			return err
		}
		// The lists become one.
		if from > 0 {
			text[0] = ','
		}
		if to < list.Len() {
			text = bytes.TrimSuffix(text, []byte("\n"+indent+"]"))
		}
		parts[from/chunkRows] = text
		return nil
	})
	return parts, err
}

// indented is a value one level in. Package pretty does that in half the time of encoding/json.
func indented(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	return bytes.TrimSpace(pretty.PrettyOptions(text, &pretty.Options{Prefix: indent, Indent: indent})), err
}
