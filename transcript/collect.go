package transcript

import (
	"cmp"
	"slices"
	"time"
)

const (
	// syntheticModel marks a message that Claude Code wrote itself, such as an API error.
	syntheticModel = "<synthetic>"
	// maxMilliseconds is the end of the year 9999.
	maxMilliseconds = 253402300799999
	// roundingUSD is how far a total may be from the sum of its parts.
	roundingUSD = 0.0001
)

// takeRow adds a valid row to the findings. It is false if the row's figures are unusable.
func (f *fileScan) takeRow() bool {
	r := &f.row
	switch string(r.kind) {
	case "assistant":
		return f.takeReply(r)
	case "progress":
		// Older versions mirror a subagent's rows into the parent's file.
		inner := &f.wrapped
		if inner.read(r.wrapped, false) != valid || string(inner.kind) != "assistant" {
			return true
		}
		inner.sidechain, inner.timestamp = true, firstOf(inner.timestamp, r.timestamp)
		inner.sessionID, inner.requestSessionID = r.sessionID, firstOf(inner.requestSessionID, r.requestSessionID)
		inner.branched, inner.branchedFrom = r.branched, r.branchedFrom
		return f.takeReply(inner)
	case "attachment":
		return !r.modelCall || f.takeModelCall(r)
	case "cost-state":
		return f.takeCostState(r)
	case "system":
		f.takeNotice(r)
	}
	return true
}

func (f *fileScan) takeNotice(r *row) {
	at, dated := parseTime(r.timestamp)
	switch subtype := string(r.subtype); {
	case !dated:
	case subtype == "compact_boundary" && !r.sidechain:
		r.compaction.Time = at
		f.session(r.sessionID).MergeFacts(&Session{Compactions: []Compaction{r.compaction}})
	case subtype == "model_refusal_fallback" || subtype == "model_refusal_no_fallback":
		refusal := Refusal{Time: at, Model: f.name(r.refusedModel), Free: !r.retracted && !isBilledCategory(string(r.category))}
		f.session(firstOf(r.branchedFrom, r.sessionID)).MergeFacts(&Session{Refusals: []Refusal{refusal}})
	}
}

func (f *fileScan) takeReply(r *row) bool {
	if r.usage == nil || string(r.model) == syntheticModel {
		return true
	}
	call := Call{Source: Reply, Model: f.name(r.model), RecordedUSD: r.recordedUSD}
	if r.sidechain {
		call.Source = Subagent
	}
	if string(r.requestedModel) != call.Model {
		call.Requested = f.name(r.requestedModel)
	}
	call.ID, call.Message = f.identify(r)
	call.Free, call.Partial = r.isFreeRefusal(), r.hasPlaceholder()
	return f.takeCall(r, r.usage, &call)
}

func (f *fileScan) takeModelCall(r *row) bool {
	if len(r.sentModel) > 0 {
		f.SentModel = f.name(r.sentModel)
	}
	if r.came == nil {
		return true
	}
	return f.takeCall(r, r.came, &Call{ID: f.lastID.of(nil, firstOf(r.uuid, r.timestamp)), Source: Compacting, Model: f.SentModel})
}

func (f *fileScan) takeCall(r *row, u *rawUsage, call *Call) bool {
	var dated bool
	if call.Time, dated = parseTime(r.timestamp); !dated {
		call.Time = f.timeBefore()
	}
	if r.badCounter || call.Time.IsZero() {
		return false
	}
	call.Tokens, call.Fast, call.USOnly, call.Steps = u.tokens, u.fast, u.usOnly, f.steps(u, r.content)
	switch asked := string(r.cacheRequested); {
	case u.tokens.CacheWrite1h > 0, !u.splitTold && asked == "1h":
		call.CacheMinutes = 60
	case u.splitTold, asked == "5m":
		call.CacheMinutes = 5
	}

	owner := f.session(r.sessionID)
	if origin := firstOf(r.requestSessionID, r.branchedFrom); len(origin) > 0 && string(origin) != owner.ID {
		owner.Forked = owner.Forked || !r.branched
		owner = f.session(origin)
	}
	i := len(owner.Calls) - 1
	if i >= 0 && owner.Calls[i].ID != call.ID {
		i = f.callAt[call.ID]
	}
	if 0 <= i && i < len(owner.Calls) && owner.Calls[i].ID == call.ID {
		owner.Calls[i].Merge(call)
	} else {
		f.callAt[call.ID] = len(owner.Calls)
		owner.Calls = append(owner.Calls, *call)
	}
	return true
}

// steps keeps the iterations that tell more than the usage's own counters do.
func (f *fileScan) steps(u *rawUsage, content []byte) []Step {
	if len(u.iterations) == 0 || len(u.iterations) == 1 && string(u.iterations[0].kind) == "message" {
		return nil
	}
	fellBack := slices.ContainsFunc(u.iterations, func(it rawUsage) bool { return string(it.kind) == "fallback_message" })
	var steps []Step
	for _, it := range u.iterations {
		step := Step{Model: f.name(it.model), Tokens: it.tokens}
		switch kind := string(it.kind); {
		case kind == "advisor_message":
			step.Source = Advisor
		case kind == "compaction":
			step.Source, step.Model = Compacting, ""
		case kind == "fallback_message", kind == "message" && !fellBack:
			step.Source, step.Model = Reply, ""
		case kind == "message":
			step.Source, step.Category = Attempt, fallbackCategory(content, step.Model)
		default:
			continue
		}
		steps = append(steps, step)
	}
	return steps
}

func (f *fileScan) takeCostState(r *row) bool {
	models, unexplained := r.modelUsage, r.totalUSD
	for _, m := range models {
		unexplained -= m.USD
	}
	if unexplained > roundingUSD {
		models = append(models, ModelState{USD: unexplained})
	}
	if len(models) == 0 {
		return true
	}
	state := &CostState{Time: f.timeBefore(), Models: models}
	if state.Time.IsZero() && r.startTime > 0 {
		state.Time = time.UnixMilli(int64(r.startTime)).UTC()
	}
	if r.badCounter || state.Time.IsZero() {
		return false
	}
	slices.SortFunc(state.Models, func(a, b ModelState) int { return cmp.Compare(a.Model, b.Model) })
	f.session(r.sessionID).MergeFacts(&Session{CostState: state})
	return true
}

// session is the file's own when id is empty. The pointer is good until the next call.
func (f *fileScan) session(id []byte) *Session {
	name := f.file.Session
	if len(id) > 0 && string(id) != name {
		name = f.name(id)
	}
	if len(f.sessions) > 0 && f.sessions[0].ID == name {
		return &f.sessions[0]
	}
	i, seen := f.others[name]
	if !seen {
		i, f.sessions = len(f.sessions), append(f.sessions, Session{Agent: claudeName, ID: name})
		if name == f.file.Session {
			f.sessions[i].Calls = f.spare[:0]
		}
		if i == 1 {
			f.others = map[string]int{}
		}
		if i > 0 {
			f.others[name] = i
		}
	}
	return &f.sessions[i]
}

func (f *fileScan) results() []Session {
	for i := range f.sessions {
		session := &f.sessions[i]
		// Clearing would take as long for a small file as for the largest so far.
		for j := range session.Calls {
			delete(f.callAt, session.Calls[j].ID)
		}
		session.Place = Place{Folder: f.file.Folder, Directory: f.Directory}
		if f.Directory != "" {
			session.Place.Evidence = hasDirectory | bitIf(f.file.Main, fromMainFile) |
				bitIf(f.settled, matchesFolder) | bitIf(session.ID == f.file.Session, fromOwnFile)
		}
		if session.ID == f.file.Session {
			f.spare, session.Calls = session.Calls, append([]Call(nil), session.Calls...)
		}
	}
	return f.sessions
}

func bitIf(condition bool, bit uint8) uint8 {
	if condition {
		return bit
	}
	return 0
}

// name shares one string among all the rows that repeat it.
func (s *Scanner) name(text []byte) string {
	name, ok := s.names[string(text)]
	if !ok {
		if s.names == nil {
			s.names = map[string]string{}
		}
		name = string(text)
		s.names[name] = name
	}
	return name
}

func parseTime(text []byte) (time.Time, bool) {
	var at time.Time
	if len(text) == 0 || at.UnmarshalText(text) != nil || at.Unix() <= 0 || at.UnixMilli() > maxMilliseconds {
		return time.Time{}, false
	}
	return time.UnixMilli(at.UnixMilli()).UTC(), true
}

func firstOf(texts ...[]byte) []byte {
	for _, text := range texts {
		if len(text) > 0 {
			return text
		}
	}
	return nil
}
