package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"sync"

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

	mu    sync.Mutex
	end   int64 // 0 until the file has been looked at
	block openBlock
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
	for line, err := range linesBefore(file, info.Size()) {
		if err != nil {
			return err
		}
		if bytes.HasSuffix(line.text, []byte("\n")) {
			l.end = line.at + int64(len(line.text))
			return nil
		}
	}
	return errors.New(l.path + " has lost its first line")
}

// Append adds all of the events or none.
func (l *Log) Append(events ...agent.Event) error { return l.append(false, events) }

// Commit is Append for events that must be on the disk before it returns.
func (l *Log) Commit(events ...agent.Event) error { return l.append(true, events) }

func (l *Log) append(sync bool, events []agent.Event) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.findEnd(); err != nil {
		return err
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	end, block, err := l.write(file, events)
	if err == nil && sync {
		err = file.Sync()
	}
	if err != nil {
		return errors.Join(err, file.Truncate(l.end))
	}
	l.end, l.block = end, block
	return nil
}

// write puts events after the log's end, and returns what its end and open block would then be.
func (l *Log) write(file *os.File, events []agent.Event) (end int64, block openBlock, err error) {
	end, block = l.end, l.block
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	for _, event := range events {
		switch {
		case event.IsPiece() && event.Kind == block.kind && !event.First:
			event.From = block.at
		case event.IsPiece():
			block = openBlock{event.Kind, end}
		case event.Kind == agent.User && event.ID != "", event.Kind == agent.Taken:
			// A message sent mid-turn must not split the markdown that is streaming.
		default:
			block.kind = ""
		}
		line.Reset()
		if err = encoder.Encode(event); err == nil {
			_, err = file.WriteAt(line.Bytes(), end)
		}
		if err != nil {
			break
		}
		end += int64(line.Len())
	}
	return end, block, err
}
