// Package store keeps the hub's sessions as files:
//
//	lock
//	sessions/ID/session.json   the session's entry in the registry
//	sessions/ID/events.jsonl   its append-only log
//	sessions/ID/uploads/       its attachments
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// Format is the version of a session.json.
const Format = 2

// A Record is what the registry holds of a session.
type Record struct {
	Format int `json:"format"`
	Facts
	Native string `json:"native,omitempty"` // the CLI's own id
	// MidTurn is saved before a message is acknowledged. If it is set at a start, the turn was cut.
	MidTurn bool `json:"midTurn,omitempty"`
	// Background is likewise for the tasks that a turn has left running.
	Background bool   `json:"background,omitempty"`
	Mirror     Mirror `json:"mirror,omitzero"`
}

// Facts are the part of a Record that the page shows.
type Facts struct {
	ID       string        `json:"id"`
	Agent    string        `json:"agent"`
	Dir      string        `json:"dir"`
	Title    string        `json:"title"`
	Named    bool          `json:"named,omitempty"` // the user typed the title, so a notification may carry it
	Model    string        `json:"model"`
	Effort   string        `json:"effort,omitempty"`
	Mode     agent.Mode    `json:"mode"`
	Archived bool          `json:"archived"`
	Notify   bool          `json:"notify"`
	Updated  time.Time     `json:"updated"`
	Outcome  agent.Outcome `json:"outcome,omitempty"`  // of the last turn
	Question bool          `json:"question,omitempty"` // which ended by asking something
	Unread   bool          `json:"unread,omitempty"`
	Context  agent.Context `json:"context,omitzero"`
}

// A Mirror is the point at which the log and the CLI's own transcript last agreed.
type Mirror struct {
	agent.Place        // in the transcript
	Stamp       string `json:"stamp,omitempty"`  // of the transcript
	LogEnd      int64  `json:"logEnd,omitempty"` // what follows in the log came from a process as it ran
	// ChangedAt is where in the log that process went over to another transcript, as it does at /clear.
	ChangedAt int64  `json:"changedAt,omitempty"`
	Title     string `json:"title,omitempty"` // the name that the transcript had
	// IsUpgraded says that it was worked out from format 1, which kept no Title and did not send messages under their UUID.
	IsUpgraded bool `json:"upgraded,omitempty"`
}

// A Store is a data folder that this process has locked.
type Store struct {
	Dir  string // with symlinks resolved
	lock *flock.Flock
}

// Open creates and locks the folder.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(filepath.Join(dir, "sessions"), 0o700); err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another hub is using %s: stop it, or give this one its own DATA_DIR", dir)
	}
	return &Store{Dir: dir, lock: lock}, nil
}

// Close lets another hub have the folder.
func (s *Store) Close() error { return s.lock.Unlock() }

func (s *Store) path(id, name string) string { return filepath.Join(s.Dir, "sessions", id, name) }

// Records reads the registry. An entry that cannot be read is left as it is,
// and reported beside the rest.
func (s *Store) Records() ([]Record, error) {
	entries, err := os.ReadDir(filepath.Join(s.Dir, "sessions"))
	var records []Record
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		record, failure := s.read(entry.Name())
		if failure == nil {
			records = append(records, record)
		} else if !errors.Is(failure, fs.ErrNotExist) { // never acknowledged, or half deleted
			err = errors.Join(err, fmt.Errorf("skipping %s: %w", s.path(entry.Name(), "session.json"), failure))
		}
	}
	return records, err
}

func (s *Store) read(id string) (record Record, err error) {
	data, err := os.ReadFile(s.path(id, "session.json"))
	if err != nil {
		return record, err
	}
	if err = json.Unmarshal(data, &record); record.Format > Format {
		return record, fmt.Errorf("it has format %d and this hub reads %d: upgrade the hub", record.Format, Format)
	}
	if record.ID = id; err == nil && record.Format == 1 {
		record.Mirror, err = s.upgradeMirror(id, gjson.GetBytes(data, "mirror"))
	}
	return record, err
}

// upgradeMirror reads format 1. After a turn in the hub, that had the prompt's text where it now has
// an offset, but its stamp began with the size of the transcript, all of which the log held.
func (s *Store) upgradeMirror(id string, old gjson.Result) (mirror Mirror, err error) {
	mirror = Mirror{Place: agent.Place{Offset: old.Get("copied").Int()}, IsUpgraded: true}
	log := s.Log(id)
	if mirror.LogEnd, err = log.End(); err != nil || !old.Get("anchor").Exists() && !old.Get("commanded").Exists() {
		return mirror, err
	}
	size, _, _ := strings.Cut(old.Get("stamp").Str, "@")
	mirror.Offset, _ = strconv.ParseInt(size, 10, 64) // there is none before the first turn's end
	// The stamp is from before any turns that a crash has cut off.
	end := mirror.LogEnd
	err = log.Each(Beginning, func(entry Entry) {
		if entry.Kind == agent.User && entry.ID != "" {
			mirror.LogEnd = min(mirror.LogEnd, entry.At)
		} else if entry.Kind == agent.End && entry.Outcome != agent.Cut {
			mirror.LogEnd = end
		}
	})
	return mirror, err
}

// Create makes a session's files. The record goes last, so a session exists whole or not at all.
func (s *Store) Create(record Record) error {
	if err := os.MkdirAll(s.Uploads(record.ID), 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(s.path(record.ID, "events.jsonl"), []byte(logHeader), 0o600); err != nil {
		return err
	}
	return s.Save(record)
}

// Save replaces a record, durably.
func (s *Store) Save(record Record) error {
	record.Format = Format
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return renameio.WriteFile(s.path(record.ID, "session.json"), append(data, '\n'), 0o600, renameio.WithTempDir(s.path(record.ID, "")))
}

// Delete removes a session with its log and attachments.
func (s *Store) Delete(id string) error { return os.RemoveAll(s.path(id, "")) }

// Log is a session's log. Ask once: the Log keeps track of the file's end.
func (s *Store) Log(id string) *Log { return &Log{path: s.path(id, "events.jsonl")} }
