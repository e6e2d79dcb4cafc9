package limits

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// A Store is the file through which sessions share their readings: Claude Code tells only the one that got a reply.
type Store string

// Load returns the windows that have not reset. A damaged file has none, until the next reply.
func (s Store) Load(now time.Time) []Limit {
	var limits []Limit
	if data, err := os.ReadFile(string(s)); err != nil || json.Unmarshal(data, &limits) != nil {
		return nil
	}
	return slices.DeleteFunc(limits, func(l Limit) bool { return !l.validUntil().After(now) })
}

// Save records readings taken at one time, unless another session has later ones.
func (s Store) Save(readings []Limit, at time.Time) error {
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o700); err != nil {
		return err
	}
	lock := flock.New(string(s) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Unlock()

	limits := s.Load(at)
	for _, reading := range readings {
		reading.ReadAt, reading.DayStart = at, reading.Percent
		i := slices.IndexFunc(limits, func(l Limit) bool { return l.Kind == reading.Kind })
		if i < 0 {
			limits = append(limits, reading)
		} else if old := limits[i]; at.After(old.ReadAt) {
			if sameDay(old.ReadAt, at) && old.ResetsAt.Sub(reading.ResetsAt).Abs() < time.Hour {
				reading.DayStart = old.DayStart
			}
			limits[i] = reading
		}
	}
	slices.SortFunc(limits, func(a, b Limit) int { return strings.Compare(a.Kind, b.Kind) })
	data, err := json.Marshal(limits)
	if err != nil {
		return err
	}
	return renameio.WriteFile(string(s), data, 0o600)
}
