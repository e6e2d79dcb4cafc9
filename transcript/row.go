package transcript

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
	w := &walker{data: line}
	for more := w.enter('{'); more; more = w.next('{') {
		switch string(w.key()) {
		case "type":
			if r.kind = w.text(); !whole && !w.failed && !r.kindMatters() {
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
			r.subtype = w.text()
		case "uuid":
			r.uuid = w.text()
		case "timestamp":
			r.timestamp = w.text()
		case "cwd":
			r.cwd = w.text()
		case "sessionId":
			r.sessionID = w.text()
		case "requestSessionId":
			r.requestSessionID = w.text()
		case "requestRef":
			r.requestRef = w.text()
		case "requestId":
			r.requestID = w.text()
		case "requestedModel":
			r.requestedModel = w.text()
		case "promptCacheRequested":
			r.cacheRequested = w.text()
		case "apiRefusalCategory":
			r.category = w.text()
		case "originalModel":
			r.refusedModel = w.text()
		case "retractedMessageUuids":
			for more := w.enter('['); more; more = w.next('[') {
				r.retracted = true
				w.skip()
			}
		case "isSidechain":
			r.sidechain = w.isTrue()
		case "forkedFrom":
			r.branched = w.peek() != 'n'
			r.branchedFrom = w.member("sessionId")
		case "costUSD":
			r.recordedUSD, _ = w.amount(MaxCount)
		case "totalCostUSD":
			r.totalUSD, _ = w.amount(MaxCount)
		case "startTime":
			r.startTime, _ = w.amount(maxMilliseconds)
		case "compactMetadata":
			r.readCompaction(w)
		case "modelUsage":
			r.readModelUsage(w)
		default:
			w.skip()
		}
	}
	if !w.finished() {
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

func (r *row) readMessage(w *walker) {
	for more := w.enter('{'); more; more = w.next('{') {
		switch string(w.key()) {
		case "id":
			r.messageID = w.text()
		case "model":
			r.model = w.text()
		case "usage":
			r.usage = r.readReplyUsage(w)
		case "content":
			start := w.at
			w.skip()
			r.content = w.data[start:w.at]
		case "stop_reason":
			r.stopReason = w.text()
		case "stop_details":
			r.category = w.member("category")
		default:
			w.skip()
		}
	}
}

// readAttachment is false if it stopped at an irrelevant type.
func (r *row) readAttachment(w *walker, whole bool) bool {
	for more := w.enter('{'); more; more = w.next('{') {
		switch string(w.key()) {
		case "type":
			if r.modelCall = string(w.text()) == "model_call"; !r.modelCall && !whole && !w.failed {
				return false
			}
		case "sent":
			r.sentModel = w.member("model")
		case "came":
			for more := w.enter('{'); more; more = w.next('{') {
				if string(w.key()) == "usage" && w.peek() == '{' {
					r.came = new(rawUsage)
					r.readUsage(w, r.came)
				} else {
					w.skip()
				}
			}
		default:
			w.skip()
		}
	}
	return true
}

func (r *row) readProgress(w *walker) {
	for more := w.enter('{'); more; more = w.next('{') {
		key := w.key()
		start := w.at
		w.skip()
		if string(key) == "message" {
			r.wrapped = w.data[start:w.at]
		}
	}
}

func (r *row) readCompaction(w *walker) {
	for more := w.enter('{'); more; more = w.next('{') {
		switch string(w.key()) {
		case "trigger":
			r.compaction.Auto = string(w.text()) == "auto"
		case "preTokens":
			r.compaction.Before = r.count(w)
		case "postTokens":
			r.compaction.After = r.count(w)
		default:
			w.skip()
		}
	}
}

func (r *row) readModelUsage(w *walker) {
	for more := w.enter('{'); more; more = w.next('{') {
		m := ModelState{Model: string(w.key())}
		var written, hour int64
		for more := w.enter('{'); more; more = w.next('{') {
			switch string(w.key()) {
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
				m.USD, _ = w.amount(MaxCount)
			default:
				w.skip()
			}
		}
		m.setCacheWrite(written, hour)
		r.modelUsage = append(r.modelUsage, m)
	}
}
