package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"github.com/tidwall/pretty"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/parallel"
)

const (
	indent    = "  "
	chunkRows = 64
)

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
	err = parallel.Each(len(parts), 1, func(_ *struct{}, i int) error {
		from, to := i*chunkRows, min((i+1)*chunkRows, list.Len())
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
		parts[i] = text
		return nil
	})
	return parts, err
}

// indented is a value one level in. Package pretty does that in half the time of encoding/json.
func indented(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	return bytes.TrimSpace(pretty.PrettyOptions(text, &pretty.Options{Prefix: indent, Indent: indent})), err
}
