// Package burst reads Claude Burst, an optional local gateway: its request log
// (Log) and its dashboard (Dashboard). Its shapes change between releases, so a
// missing or odd field is left out and nothing here fails.
package burst

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	logBackups = 5
	// clockSlack is how far a transcript's time may lie outside the request that it answers.
	clockSlack = 10 * time.Second
)

// Dir is Burst's folder, and whether Burst is installed.
func Dir(home string) (string, bool) {
	dir := filepath.Join(home, ".config", "claude-burst")
	_, err := os.Stat(filepath.Join(dir, "config.json"))
	return dir, err == nil
}

// A Step is one stage of a compaction.
type Step int

const (
	Started Step = iota
	Pending      // the summary waits for the next prompt
	Failed       // paid for, and wrote no summary
	Finished
	Full // Claude Code's own history was replaced with Burst's summary
)

// A Marker is a Step of one session's compaction.
type Marker struct {
	Step Step
	Time time.Time
	USD  float64 // what the summary cost, from Pending on
}

type request struct {
	start, end time.Time
	output     int64
	model      string
}

type history struct {
	secondary  []request
	markers    []Marker
	compacted  int64   // how many messages the summary in force replaces
	summaryUSD float64 // paid since it came into force
}

// A Log follows metrics.jsonl. A nil Log is a machine without Burst.
type Log struct {
	file     tail
	sessions map[string]*history
}

// NewLog follows the log in dir, from the first Refresh.
func NewLog(dir string) *Log { return &Log{file: tail{path: filepath.Join(dir, "metrics.jsonl")}} }

// Refresh reads what is new.
func (l *Log) Refresh() {
	if l == nil {
		return
	}
	if l.sessions == nil || l.file.replaced() {
		l.sessions, l.file = map[string]*history{}, tail{path: l.file.path}
		for n := logBackups; n > 0; n-- {
			(&tail{path: fmt.Sprintf("%s.%d", l.file.path, n)}).read(l.add)
		}
	}
	l.file.read(l.add)
}

// Events counts what the log has on a session. Most lines are other sessions' requests, and no reason to redraw.
func (l *Log) Events(session string) int {
	if l == nil || l.sessions[session] == nil {
		return 0
	}
	return len(l.sessions[session].markers) + len(l.sessions[session].secondary)
}

func (l *Log) add(line []byte) {
	// Most lines are plain primary requests, and are not worth parsing.
	if !bytes.Contains(line, []byte("compact")) && !bytes.Contains(line, []byte("secondary")) || !gjson.ValidBytes(line) {
		return
	}
	event := gjson.ParseBytes(line)
	id, end := event.Get("session_id").Str, event.Get("time").Time()
	if id == "" || end.IsZero() || event.Get("http_status").Int() >= 400 {
		return
	}
	h := l.sessions[id]
	if h == nil {
		h = &history{}
		l.sessions[strings.Clone(id)] = h
	}
	start := end.Add(-time.Duration(event.Get("duration_ms").Int()) * time.Millisecond)
	note, compacted := event.Get("note").Str, event.Get("compacted_messages").Int()
	switch {
	case event.Get("slot").Str == "secondary":
		h.secondary = append(h.secondary, request{start, end, event.Get("output_tokens").Int(), strings.Clone(event.Get("model").Str)})
	case event.Get("agent_id").Str != "":
	case strings.HasPrefix(note, "compaction summary"):
		h.addSummary(note, start, end, event.Get("api_equivalent_usd").Float())
	case compacted > 0 && compacted != h.compacted:
		h.markers = append(h.markers, Marker{Finished, start, h.summaryUSD})
		h.compacted, h.summaryUSD = compacted, 0
	}
}

func (h *history) addSummary(note string, start, end time.Time, usd float64) {
	isRetry := note == "compaction summary, asked again after a tool call"
	if !isRetry {
		h.markers = append(h.markers, Marker{Step: Started, Time: start})
	}
	h.summaryUSD += usd
	if isRetry || note == "compaction summary" {
		h.markers = append(h.markers, Marker{Pending, end, h.summaryUSD})
	} else if strings.HasPrefix(note, "compaction summary incomplete") {
		h.markers = append(h.markers, Marker{Failed, end, h.summaryUSD})
		h.summaryUSD = 0
	}
}

// Secondary reports whether the secondary provider served a reply, and with
// which model. The transcript names the model that was asked for.
func (l *Log) Secondary(session string, at time.Time, outputTokens int64) (model string, ok bool) {
	if l == nil || l.sessions[session] == nil {
		return "", false
	}
	requests := l.sessions[session].secondary
	first, _ := slices.BinarySearchFunc(requests, at.Add(-clockSlack), func(r request, t time.Time) int { return r.end.Compare(t) })
	for _, r := range requests[first:] {
		if r.end.Sub(at) > time.Hour {
			break
		}
		if r.output == outputTokens && at.After(r.start.Add(-clockSlack)) {
			return r.model, true
		}
	}
	return "", false
}

// Markers are the steps of a session's compactions.
func (l *Log) Markers(session string) []Marker {
	if l == nil || l.sessions[session] == nil {
		return nil
	}
	return l.sessions[session].markers
}
