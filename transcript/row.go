package transcript

import "github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"

// A row holds the fields of one line that bear on cost. Its slices point into the line.
type row struct {
	kind, subtype, uuid, timestamp, cwd []byte
	sessionID, requestSessionID         []byte
	branchedFrom                        []byte
	requestRef, requestID               []byte
	requestedModel, cacheRequested      []byte
	sidechain, branched                 bool
	recordedUSD                         float64

	messageID, model []byte
	content          []byte // as JSON
	stopReason       []byte
	category         []byte // of a refusal
	refusedModel     []byte
	retracted        bool // the refusal came after some output
	usage            *rawUsage
	memo             *usageMemo

	modelCall bool   // an attachment that records a call outside the conversation
	sentModel []byte // its request
	came      *rawUsage

	wrapped    []byte // the row inside a progress row
	compaction Compaction
	modelUsage []ModelState
	totalUSD   float64
	startTime  float64

	badCounter bool // negative, absurd or not a number
}

// A verdict is how far reading a line went.
type verdict int

const (
	invalid verdict = iota
	valid
	// irrelevant is a row that showed early on that it holds no cost. The rest was not looked at.
	irrelevant
)

// read fills r from a line. Unless whole is set it stops as soon as the row is
// known to be irrelevant, which for most of a transcript's bytes is at the fourth key.
func (r *row) read(line []byte, whole bool) verdict {
	*r = row{memo: r.memo}
	w := &jsonwalk.Walker{Data: line}
	for more := w.Enter('{'); more; more = w.Next('{') {
		switch string(w.Key()) {
		case "type":
			if r.kind = w.Text(); !whole && !w.Failed && !r.kindMatters() {
				return irrelevant
			}
		case "attachment":
			if !r.readAttachment(w, whole) {
				return irrelevant
			}
		case "message":
			r.readMessage(w)
		case "data":
			r.readProgress(w)
		case "subtype":
			r.subtype = w.Text()
		case "uuid":
			r.uuid = w.Text()
		case "timestamp":
			r.timestamp = w.Text()
		case "cwd":
			r.cwd = w.Text()
		case "sessionId":
			r.sessionID = w.Text()
		case "requestSessionId":
			r.requestSessionID = w.Text()
		case "requestRef":
			r.requestRef = w.Text()
		case "requestId":
			r.requestID = w.Text()
		case "requestedModel":
			r.requestedModel = w.Text()
		case "promptCacheRequested":
			r.cacheRequested = w.Text()
		case "apiRefusalCategory":
			r.category = w.Text()
		case "originalModel":
			r.refusedModel = w.Text()
		case "retractedMessageUuids":
			for more := w.Enter('['); more; more = w.Next('[') {
				r.retracted = true
				w.Skip()
			}
		case "isSidechain":
			r.sidechain = w.IsTrue()
		case "forkedFrom":
			r.branched = w.Peek() != 'n'
			r.branchedFrom = w.Member("sessionId")
		case "costUSD":
			r.recordedUSD, _ = w.Amount(MaxCount)
		case "totalCostUSD":
			r.totalUSD, _ = w.Amount(MaxCount)
		case "startTime":
			r.startTime, _ = w.Amount(maxMilliseconds)
		case "compactMetadata":
			r.readCompaction(w)
		case "modelUsage":
			r.readModelUsage(w)
		default:
			w.Skip()
		}
	}
	if !w.Finished() {
		return invalid
	}
	return valid
}

func (r *row) kindMatters() bool {
	switch string(r.kind) {
	case "assistant", "progress", "attachment", "system", "cost-state":
		return true
	}
	return false
}

func (r *row) readMessage(w *jsonwalk.Walker) {
	for more := w.Enter('{'); more; more = w.Next('{') {
		switch string(w.Key()) {
		case "id":
			r.messageID = w.Text()
		case "model":
			r.model = w.Text()
		case "usage":
			r.usage = r.readReplyUsage(w)
		case "content":
			start := w.At
			w.Skip()
			r.content = w.Data[start:w.At]
		case "stop_reason":
			r.stopReason = w.Text()
		case "stop_details":
			r.category = w.Member("category")
		default:
			w.Skip()
		}
	}
}

// readAttachment is false if it stopped at an irrelevant type.
func (r *row) readAttachment(w *jsonwalk.Walker, whole bool) bool {
	for more := w.Enter('{'); more; more = w.Next('{') {
		switch string(w.Key()) {
		case "type":
			if r.modelCall = string(w.Text()) == "model_call"; !r.modelCall && !whole && !w.Failed {
				return false
			}
		case "sent":
			r.sentModel = w.Member("model")
		case "came":
			for more := w.Enter('{'); more; more = w.Next('{') {
				if string(w.Key()) == "usage" && w.Peek() == '{' {
					r.came = new(rawUsage)
					r.readUsage(w, r.came)
				} else {
					w.Skip()
				}
			}
		default:
			w.Skip()
		}
	}
	return true
}

func (r *row) readProgress(w *jsonwalk.Walker) {
	for more := w.Enter('{'); more; more = w.Next('{') {
		key := w.Key()
		start := w.At
		w.Skip()
		if string(key) == "message" {
			r.wrapped = w.Data[start:w.At]
		}
	}
}

func (r *row) readCompaction(w *jsonwalk.Walker) {
	for more := w.Enter('{'); more; more = w.Next('{') {
		switch string(w.Key()) {
		case "trigger":
			r.compaction.Auto = string(w.Text()) == "auto"
		case "preTokens":
			r.compaction.Before = r.count(w)
		case "postTokens":
			r.compaction.After = r.count(w)
		default:
			w.Skip()
		}
	}
}

func (r *row) readModelUsage(w *jsonwalk.Walker) {
	for more := w.Enter('{'); more; more = w.Next('{') {
		m := ModelState{Model: string(w.Key())}
		var written, hour int64
		for more := w.Enter('{'); more; more = w.Next('{') {
			switch string(w.Key()) {
			case "inputTokens":
				m.Input = r.count(w)
			case "outputTokens":
				m.Output = r.count(w)
			case "cacheReadInputTokens":
				m.CacheRead = r.count(w)
			case "cacheCreationInputTokens":
				written = r.count(w)
			case "cacheCreationEphemeral1hInputTokens":
				hour = r.count(w)
			case "webSearchRequests":
				m.WebSearches = r.count(w)
			case "costUSD":
				m.USD, _ = w.Amount(MaxCount)
			default:
				w.Skip()
			}
		}
		m.setCacheWrite(written, hour)
		r.modelUsage = append(r.modelUsage, m)
	}
}
