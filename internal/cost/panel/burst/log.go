package burst

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
)

const (
	logBackups = 5
	// clockSlack is how far a transcript's time may lie outside the request that it answers.
	clockSlack = 10 * time.Second
)

// A request is one that the secondary served. Its fields are exported for the checkpoint.
type request struct {
	Start, End int64 // Unix milliseconds
	Output     int64
	Model      string
}

// steps are one session's compactions.
type steps struct {
	markers    []gateway.Marker
	compacted  int64   // how many messages the summary in force replaces
	summaryUSD float64 // paid since it came into force
}

// A log follows metrics.jsonl.
type log struct {
	file      tail
	followed  []byte // the session whose compactions are kept
	steps     steps
	secondary map[string][]request // by session

	checkpointFile string
	head           string // of the file; empty if no checkpoint is to be saved
	saveAt         int64  // the offset from which the next is due
}

// Follow starts over. Parsing every session's compactions would take half a second of a full log.
func (l *log) Follow(session string) {
	*l = log{file: tail{path: l.file.path}, checkpointFile: l.checkpointFile, followed: []byte(session)}
}

func (l *log) Refresh() (hasNews bool) {
	events := func() int { return len(l.steps.markers) + len(l.secondary[string(l.followed)]) }
	before := events()
	if l.secondary == nil || l.file.replaced() {
		l.Follow(string(l.followed))
		l.secondary = map[string][]request{}
		if !l.resume() {
			for n := logBackups; n > 0; n-- {
				(&tail{path: fmt.Sprintf("%s.%d", l.file.path, n)}).read(l.add)
			}
		}
	}
	l.file.read(l.add)
	l.saveIfDue()
	return events() != before
}

func (l *log) add(line []byte) {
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
		l.steps.markers = append(l.steps.markers, gateway.Marker{Step: gateway.Finished, Time: start, USD: l.steps.summaryUSD})
		l.steps.compacted, l.steps.summaryUSD = compacted, 0
	}
}

func (s *steps) addSummary(note string, start, end time.Time, usd float64) {
	isRetry := note == "compaction summary, asked again after a tool call"
	if !isRetry {
		s.markers = append(s.markers, gateway.Marker{Step: gateway.Started, Time: start})
	}
	s.summaryUSD += usd
	if isRetry || note == "compaction summary" {
		s.markers = append(s.markers, gateway.Marker{Step: gateway.Pending, Time: end, USD: s.summaryUSD})
	} else if strings.HasPrefix(note, "compaction summary incomplete") {
		s.markers = append(s.markers, gateway.Marker{Step: gateway.Failed, Time: end, USD: s.summaryUSD})
		s.summaryUSD = 0
	}
}

// Secondary goes by time and tokens, as the transcript names the model that was asked for.
func (l *log) Secondary(session string, at time.Time, outputTokens int64) (model string, ok bool) {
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
