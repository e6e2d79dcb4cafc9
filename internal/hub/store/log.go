package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/lines"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

const logHeader = `{"format":1}` + "\n"

// Beginning is the offset of a log's first event.
const Beginning = int64(len(logHeader))

// A Log is an append-only file of events, one to a line. An event's offset is
// its identity and a reader's cursor, so readers need nothing of the writer but
// the end, and no reader can hold it up.
type Log struct {
	path string

	writing sync.Mutex // taken before mu
	block   openBlock

	mu  sync.Mutex
	end int64 // 0 until the file has been looked at
}

type openBlock struct {
	kind agent.Kind // "" when no block of text or thinking is open
	at   int64
}

// An Entry is an event with its place in the log.
type Entry struct {
	agent.Event
	At int64
}

// End is the offset after the last event.
func (l *Log) End() (int64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.findEnd()
	return l.end, err
}

// findEnd passes over a last line that a crash left unfinished. The next append overwrites it.
func (l *Log) findEnd() error {
	if l.end > 0 {
		return nil
	}
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	for line, err := range lines.Before(file, info.Size()) {
		if err != nil {
			return err
		}
		if bytes.HasSuffix(line.Text, []byte("\n")) {
			l.end = line.At + int64(len(line.Text))
			return nil
		}
	}
	return errors.New(l.path + " has lost its first line")
}

// A Source gives events one at a time.
type Source func(add func(agent.Event)) error

func sourceOf(events []agent.Event) Source {
	return func(add func(agent.Event)) error {
		for _, event := range events {
			add(event)
		}
		return nil
	}
}

// Append adds all of the events or none.
func (l *Log) Append(events ...agent.Event) error { return l.append(false, sourceOf(events)) }

// Commit is Append for events that must be on the disk before it returns.
func (l *Log) Commit(events ...agent.Event) error { return l.append(true, sourceOf(events)) }

// AppendFrom is Append for more events than memory should hold. It adds none if the source fails.
func (l *Log) AppendFrom(source Source) error { return l.append(false, source) }

func (l *Log) append(sync bool, source Source) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	end, err := l.End()
	if err != nil {
		return err
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	w := writer{file: file, end: end, block: l.block}
	err = source(w.add)
	if err = cmp.Or(err, w.err); err == nil && sync {
		err = file.Sync()
	}
	if err != nil {
		return errors.Join(err, file.Truncate(end))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.end, l.block = w.end, w.block
	return nil
}

// A writer puts events after a log's end, where no reader looks yet. It stops at its first error.
type writer struct {
	file  *os.File
	end   int64
	block openBlock
	line  bytes.Buffer
	err   error
}

func (w *writer) add(event agent.Event) {
	switch {
	case w.err != nil:
		return
	case event.IsPiece() && event.Kind == w.block.kind && !event.First:
		event.From = w.block.at
	case event.IsPiece():
		w.block = openBlock{event.Kind, w.end}
	case event.Kind == agent.User && event.ID != "", event.Kind == agent.Taken, event.Kind == agent.Returned:
		// A message sent mid-turn must not split the markdown that is streaming.
	default:
		w.block.kind = ""
	}
	w.line.Reset()
	encoder := json.NewEncoder(&w.line)
	encoder.SetEscapeHTML(false)
	if w.err = encoder.Encode(event); w.err == nil {
		_, w.err = w.file.WriteAt(w.line.Bytes(), w.end)
	}
	w.end += int64(w.line.Len())
}
