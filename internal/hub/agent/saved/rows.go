package saved

import (
	"bytes"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/lines"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

// A Row is one line of a transcript.
type Row struct {
	gjson.Result
	At    int64
	IsNew bool // otherwise an earlier call has read it
}

// ID is "" for a row that has none.
func (r Row) ID() string { return r.Get("uuid").Str }

// RowsFrom reads a session's transcript, the first of files, from a place's row on. If read keeps
// its place by a row, the next call begins there. A row that is half written is left for that call.
func RowsFrom(files []File, from agent.Place, read func(Row) (keepsPlace bool)) (next agent.Place, err error) {
	if len(files) == 0 {
		return from, fs.ErrNotExist
	}
	file, err := os.Open(files[0].Path)
	if err != nil {
		return from, err
	}
	defer file.Close()
	end := files[0].Size
	for last, err := range lines.Before(file, end) {
		if err != nil {
			return from, err
		}
		if !bytes.HasSuffix(last.Text, []byte("\n")) {
			end = last.At
		}
		break
	}

	start := from.Offset
	if from.Row != "" {
		from = findAgain(file, end, from)
		start = from.RowAt
	}
	next = agent.Place{Offset: end, Row: from.Row, RowAt: from.RowAt}
	for row := range rowsBetween(file, start, end) {
		if row.IsNew = row.At >= from.Offset; read(row) && row.ID() != "" {
			next.Row, next.RowAt = row.ID(), row.At
		}
	}
	return next, nil
}

// findAgain follows a place's row, if the file has been written anew. If the row has gone, others have taken its offset.
func findAgain(file *os.File, end int64, place agent.Place) agent.Place {
	for row := range rowsBetween(file, place.RowAt, end) {
		if row.ID() == place.Row && row.At == place.RowAt {
			return place
		}
		break
	}
	for row := range rowsBetween(file, 0, end) {
		if row.ID() == place.Row {
			return agent.Place{Offset: row.At + 1, Row: place.Row, RowAt: row.At}
		}
	}
	return agent.Place{Offset: place.RowAt, RowAt: place.RowAt}
}

func rowsBetween(file io.ReaderAt, start, end int64) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for at, line := range child.Lines(io.NewSectionReader(file, start, max(0, end-start))) {
			if gjson.Valid(line) && !yield(Row{Result: gjson.Parse(line), At: start + at}) {
				return
			}
		}
	}
}

// NewRows is RowsFrom for a reader that needs no earlier row.
func NewRows(files []File, from agent.Place, read func(gjson.Result)) (agent.Place, error) {
	return RowsFrom(files, from, func(row Row) bool {
		if row.IsNew {
			read(row.Result)
		}
		return true
	})
}
