package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A page has this many items, or fewer if they are large. A streamed block is one item.
const (
	pageItems = 80
	pageBytes = 256 << 10
)

type line struct {
	text []byte
	at   int64
}

// linesBefore yields the lines that end at or before an offset, last first.
func linesBefore(file *os.File, end int64) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		var buffer []byte // what the file holds from start
		for start := end; start > 0 || len(buffer) > 0; {
			if i := bytes.LastIndexByte(buffer[:max(0, len(buffer)-1)], '\n'); i >= 0 || start == 0 {
				if !yield(line{buffer[i+1:], start + int64(i+1)}, nil) {
					return
				}
				buffer = buffer[:i+1]
				continue
			}
			more := make([]byte, min(start, max(32<<10, int64(len(buffer)))))
			start -= int64(len(more))
			if _, err := file.ReadAt(more, start); err != nil {
				yield(line{}, err)
				return
			}
			buffer = append(more, buffer...)
		}
	}
}

// decode shows a damaged line as it is, and so loses none of the others.
func (l line) decode() Entry {
	entry := Entry{At: l.at}
	if json.Unmarshal(l.text, &entry.Event) != nil {
		entry.Event = agent.NotUnderstood(string(l.text))
	}
	return entry
}

// Page reads the last events before an offset, at a cost that does not depend
// on the log's length. It never begins inside a streamed block.
func (l *Log) Page(before int64) ([]Entry, error) {
	file, err := os.Open(l.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var entries []Entry
	items, reach := 0, before
	for line, err := range linesBefore(file, before) {
		if err != nil {
			return nil, err
		}
		if line.at < Beginning {
			break
		}
		entry := line.decode()
		entries = append(entries, entry)
		if entry.From > 0 {
			reach = entry.From
		} else {
			items++
		}
		if line.at <= reach && (items >= pageItems || before-line.at >= pageBytes) {
			break
		}
	}
	slices.Reverse(entries)
	return entries, nil
}

func (l *Log) scan(from, to int64, visit func(line) (more bool)) error {
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	reader := bufio.NewReader(io.NewSectionReader(file, from, to-from))
	for at := from; at < to; {
		text, err := reader.ReadBytes('\n')
		if err != nil {
			return err
		}
		if !visit(line{text, at}) {
			break
		}
		at += int64(len(text))
	}
	return nil
}

// Read returns about a page's bytes of the events between two offsets, and the offset to go on from.
func (l *Log) Read(from, to int64) (entries []Entry, next int64, err error) {
	next = from
	err = l.scan(from, to, func(line line) bool {
		entries = append(entries, line.decode())
		next += int64(len(line.text))
		return next-from < pageBytes
	})
	return entries, next, err
}

// MessageIDs is the set of the user's messages, for telling a retry from a new one.
func (l *Log) MessageIDs() (map[string]bool, error) {
	end, err := l.End()
	if err != nil {
		return nil, err
	}
	ids := map[string]bool{}
	return ids, l.scan(Beginning, end, func(line line) bool {
		if bytes.HasPrefix(line.text, []byte(`{"kind":"user"`)) {
			ids[gjson.GetBytes(line.text, "id").Str] = true
		}
		return true
	})
}

// Last is the newest event, or the zero Entry.
func (l *Log) Last() (Entry, error) {
	end, err := l.End()
	if err != nil {
		return Entry{}, err
	}
	page, err := l.Page(end)
	if len(page) == 0 {
		return Entry{}, err
	}
	return page[len(page)-1], nil
}
