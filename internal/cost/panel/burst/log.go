// Package burst reads Claude Burst, an optional local gateway: its request log
// (Log) and its dashboard (Dashboard). Its shapes change between releases, so a
// missing or odd field is left out and nothing here fails.
package burst

import (
	"bytes"
	"cmp"
	"fmt"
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

// A request is one that the secondary served. Its fields are exported for the checkpoint.
type request struct {
	Start, End int64 // Unix milliseconds
	Output     int64
	Model      string
}

// steps are one session's compactions.
type steps struct {
	markers    []Marker
	compacted  int64   // how many messages the summary in force replaces
	summaryUSD float64 // paid since it came into force
}

// A Log follows metrics.jsonl. A nil Log is a machine without Burst.
type Log struct {
	file      tail
	followed  []byte // the session whose compactions are kept
	steps     steps
	secondary map[string][]request // by session

	checkpointFile string
	head           string // of the file; empty if no checkpoint is to be saved
	saveAt         int64  // the offset from which the next is due
}

// NewLog follows the log in dir, from the first Refresh. It keeps in checkpointFile how far it has read.
func NewLog(dir, checkpointFile string) *Log {
	return &Log{file: tail{path: filepath.Join(dir, "metrics.jsonl")}, checkpointFile: checkpointFile}
}

func (l *Log) startOver(followed []byte) {
	*l = Log{file: tail{path: l.file.path}, checkpointFile: l.checkpointFile, followed: followed}
}

// Follow chooses the session whose compactions are kept, from the next Refresh.
// Parsing every session's would take half a second of a full log.
func (l *Log) Follow(session string) {
	if l != nil {
		l.startOver([]byte(session))
	}
}

// Refresh reads what is new.
func (l *Log) Refresh() {
	if l == nil {
		return
	}
	if l.secondary == nil || l.file.replaced() {
		l.startOver(l.followed)
		l.secondary = map[string][]request{}
		if !l.resume() {
			for n := logBackups; n > 0; n-- {
				(&tail{path: fmt.Sprintf("%s.%d", l.file.path, n)}).read(l.add)
			}
		}
	}
	l.file.read(l.add)
	l.saveIfDue()
}

// Events counts what the log has on the followed session. Most lines are no reason to redraw.
func (l *Log) Events() int {
	if l == nil {
		return 0
	}
	return len(l.steps.markers) + len(l.secondary[string(l.followed)])
}

func (l *Log) add(line []byte) {
	isFollowed := len(l.followed) > 0 && bytes.Contains(line, l.followed)
	if !isFollowed && !bytes.Contains(line, []byte("secondary")) || !gjson.ValidBytes(line) {
		return
	}
	event := gjson.ParseBytes(line)
	id, end := event.Get("session_id").Str, event.Get("time").Time()
	if id == "" || end.IsZero() || event.Get("http_status").Int() >= 400 {
		return
	}
	start := end.Add(-time.Duration(event.Get("duration_ms").Int()) * time.Millisecond)
	note, compacted := event.Get("note").Str, event.Get("compacted_messages").Int()
	switch {
	case event.Get("slot").Str == "secondary":
		served := request{start.UnixMilli(), end.UnixMilli(), event.Get("output_tokens").Int(), strings.Clone(event.Get("model").Str)}
		l.secondary[strings.Clone(id)] = append(l.secondary[id], served)
	case id != string(l.followed) || event.Get("agent_id").Str != "":
	case strings.HasPrefix(note, "compaction summary"):
		l.steps.addSummary(note, start, end, event.Get("api_equivalent_usd").Float())
	case compacted > 0 && compacted != l.steps.compacted:
		l.steps.markers = append(l.steps.markers, Marker{Finished, start, l.steps.summaryUSD})
		l.steps.compacted, l.steps.summaryUSD = compacted, 0
	}
}

func (s *steps) addSummary(note string, start, end time.Time, usd float64) {
	isRetry := note == "compaction summary, asked again after a tool call"
	if !isRetry {
		s.markers = append(s.markers, Marker{Step: Started, Time: start})
	}
	s.summaryUSD += usd
	if isRetry || note == "compaction summary" {
		s.markers = append(s.markers, Marker{Pending, end, s.summaryUSD})
	} else if strings.HasPrefix(note, "compaction summary incomplete") {
		s.markers = append(s.markers, Marker{Failed, end, s.summaryUSD})
		s.summaryUSD = 0
	}
}

// Secondary reports whether the secondary provider served a reply, and with
// which model. The transcript names the model that was asked for.
func (l *Log) Secondary(session string, at time.Time, outputTokens int64) (model string, ok bool) {
	if l == nil {
		return "", false
	}
	requests := l.secondary[session]
	first, _ := slices.BinarySearchFunc(requests, at.Add(-clockSlack).UnixMilli(), func(r request, t int64) int { return cmp.Compare(r.End, t) })
	for _, r := range requests[first:] {
		if r.End > at.Add(time.Hour).UnixMilli() {
			break
		}
		if r.Output == outputTokens && r.Start < at.Add(clockSlack).UnixMilli() {
			return r.Model, true
		}
	}
	return "", false
}

// Markers are the steps of the followed session's compactions.
func (l *Log) Markers() []Marker { return l.steps.markers }
