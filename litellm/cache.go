package litellm

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const (
	cacheFormat = 1
	cachePrefix = "litellm-"
	// A closed day changes only when a proxy's database is repaired, and that must show in the end.
	cacheLife = oneWeek
)

// A cache is what one report leaves for the next. Any trouble with it costs only time.
// Its file is two lines of JSON, so that the requests can be under way while the long one is read.
type cache struct {
	cacheHead
	ledgers map[string]cachedLedger

	path    string
	unread  []byte // the line of ledgers
	mu      sync.Mutex
	changed bool
}

type cacheHead struct {
	Format   int
	Started  time.Time
	Today    date
	Requests []string
}

// A cachedLedger is every day with use in a span of closed days.
type cachedLedger struct {
	Span span
	Days []day
}

func openCache(dir, identity string, now time.Time) *cache {
	c := &cache{}
	if dir != "" {
		c.path = filepath.Join(dir, cachePrefix+string(idOf(identity))+".json")
	}
	data, _ := os.ReadFile(c.path)
	data, c.unread, _ = bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(data, &c.cacheHead) != nil || c.Format != cacheFormat || c.Today > dateOf(now) || now.Sub(c.Started) > cacheLife {
		c.cacheHead, c.unread = cacheHead{Format: cacheFormat, Started: now}, nil
	}
	if c.Today != dateOf(now) {
		c.Today, c.Requests = dateOf(now), nil
	}
	return c
}

func (c *cache) readLedgers() {
	if json.Unmarshal(c.unread, &c.ledgers) != nil || c.ledgers == nil {
		c.ledgers = map[string]cachedLedger{}
	}
}

// closedDays returns the days of want that are kept, and the spans that are not.
func (c *cache) closedDays(name string, want span) (days []day, missing []span) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, ok := c.ledgers[name]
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
	if kept, ok := c.ledgers[name]; !ok || !kept.Span.has(closed.From) || !kept.Span.has(closed.To) {
		c.ledgers[name], c.changed = cachedLedger{closed, within(days, closed)}, true
	}
}

func (c *cache) save(requests []string) {
	slices.Sort(requests)
	requests = slices.Compact(requests)
	if c.path == "" || !c.changed && slices.Equal(requests, c.Requests) {
		return
	}
	c.Requests = requests
	var data bytes.Buffer
	lines := json.NewEncoder(&data)
	if lines.Encode(c.cacheHead) == nil && lines.Encode(c.ledgers) == nil {
		_ = textfile.WritePrivate(c.path, data.Bytes())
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
