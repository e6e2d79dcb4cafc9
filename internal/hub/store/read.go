package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/lines"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A page has this many items, or fewer if they are large. A streamed block is one item.
const (
	pageItems = 80
	pageBytes = 256 << 10
)

// decode shows a damaged line as it is, and so loses none of the others.
func decode(l lines.Line) Entry {
	entry := Entry{At: l.At}
	if json.Unmarshal(l.Text, &entry.Event) != nil {
		entry.Event = agent.NotUnderstood(string(l.Text))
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
	for line, err := range lines.Before(file, before) {
		if err != nil {
			return nil, err
		}
		if line.At < Beginning {
			break
		}
		entry := decode(line)
		entries = append(entries, entry)
		if entry.From > 0 {
			reach = entry.From
		} else {
			items++
		}
		if line.At <= reach && (items >= pageItems || before-line.At >= pageBytes) {
			break
		}
	}
	slices.Reverse(entries)
	return entries, nil
}

func (l *Log) scan(from, to int64, visit func(lines.Line) (more bool)) error {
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
		if !visit(lines.Line{Text: text, At: at}) {
			break
		}
		at += int64(len(text))
	}
	return nil
}

// Read returns about a page's bytes of the events between two offsets, and the offset to go on from.
func (l *Log) Read(from, to int64) (entries []Entry, next int64, err error) {
	next = from
	err = l.scan(from, to, func(line lines.Line) bool {
		entries = append(entries, decode(line))
		next += int64(len(line.Text))
		return next-from < pageBytes
	})
	return entries, next, err
}

// Each visits the events from an offset on.
func (l *Log) Each(from int64, visit func(Entry)) error {
	end, err := l.End()
	if err != nil {
		return err
	}
	return l.scan(max(from, Beginning), end, func(line lines.Line) bool {
		visit(decode(line))
		return true
	})
}

// MessageIDs is the set of the user's messages, for telling a retry from a new one.
func (l *Log) MessageIDs() (map[string]bool, error) {
	end, err := l.End()
	if err != nil {
		return nil, err
	}
	ids := map[string]bool{}
	return ids, l.scan(Beginning, end, func(line lines.Line) bool {
		if bytes.HasPrefix(line.Text, []byte(`{"kind":"user"`)) {
			ids[gjson.GetBytes(line.Text, "id").Str] = true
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
