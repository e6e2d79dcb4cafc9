package litellm

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"
)

const (
	cacheFormat = 1
	cachePrefix = "litellm-"
	// A closed day changes only when a proxy's database is mended, and that must show in the end.
	cacheLife = oneWeek
)

// A cache is what one report leaves for the next. Any trouble with it costs only time.
type cache struct {
	Format   int
	Started  time.Time
	Today    date
	Requests []string
	Ledgers  map[string]cachedLedger

	path    string
	mu      sync.Mutex
	changed bool
}

// A cachedLedger is every day with use in a span of closed days.
type cachedLedger struct {
	Span span
	Days []day
}

func openCache(dir, identity string, now time.Time) *cache {
	c, path := &cache{}, ""
	if dir != "" {
		path = filepath.Join(dir, cachePrefix+string(idOf(identity))+".json")
	}
	data, _ := os.ReadFile(path)
	if json.Unmarshal(data, c) != nil || c.Format != cacheFormat || c.Ledgers == nil || c.Today > dateOf(now) || now.Sub(c.Started) > cacheLife {
		c = &cache{Format: cacheFormat, Started: now, Ledgers: map[string]cachedLedger{}}
	}
	if c.Today != dateOf(now) {
		c.Today, c.Requests = dateOf(now), nil
	}
	c.path = path
	return c
}

// closedDays returns the days of want that are kept, and the spans that are not.
func (c *cache) closedDays(name string, want span) (days []day, missing []span) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, ok := c.Ledgers[name]
	have := span{max(kept.Span.From, want.From), min(kept.Span.To, want.To)}
	if !ok || have.days() <= 0 {
		return nil, []span{want}
	}
	missing = []span{{want.From, have.From - 1}, {have.To + 1, want.To}}
	return within(kept.Days, have), slices.DeleteFunc(missing, func(s span) bool { return s.days() <= 0 })
}

func (c *cache) keep(name string, closed span, days []day) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept, ok := c.Ledgers[name]; !ok || !kept.Span.has(closed.From) || !kept.Span.has(closed.To) {
		c.Ledgers[name], c.changed = cachedLedger{closed, within(days, closed)}, true
	}
}

func (c *cache) save(requests []string) {
	slices.Sort(requests)
	requests = slices.Compact(requests)
	if c.path == "" || !c.changed && slices.Equal(requests, c.Requests) {
		return
	}
	c.Requests = requests
	if data, err := json.Marshal(c); err == nil && os.MkdirAll(filepath.Dir(c.path), 0o700) == nil {
		_ = renameio.WriteFile(c.path, data, 0o600)
	}
	removeExpired(filepath.Dir(c.path))
}

// removeExpired clears away the caches of keys that are no longer used.
func removeExpired(dir string) {
	names, _ := fs.Glob(os.DirFS(dir), cachePrefix+strings.Repeat("[0-9a-f]", idLength)+".json")
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(path)
		}
	}
}

func within(days []day, s span) []day {
	return slices.DeleteFunc(slices.Clone(days), func(d day) bool { return !s.has(d.Date) })
}
