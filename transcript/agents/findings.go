package agents

import (
	"encoding/binary"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// findings are the sessions in one log, with each call once.
type findings struct {
	agent    string
	sessions []transcript.Session
	index    map[string]int
	calls    map[callKey]int
	models   map[string]string
	spare    []transcript.Call // collects the calls of the first session, which most logs have alone
	// unsound is set by a figure that cannot be right. The row's call is then dropped, and the row counts as damaged.
	unsound bool
}

type callKey struct {
	session int
	id      uint64
}

func newFindings(agent string) *findings {
	return &findings{agent: agent, index: map[string]int{}, calls: map[callKey]int{}, models: map[string]string{}}
}

// results leaves f empty, with its memory kept for the next log.
func (f *findings) results() []transcript.Session {
	sessions := f.sessions
	// Clearing would take as long for a small log as for the largest so far.
	for i := range sessions {
		delete(f.index, sessions[i].ID)
		for j := range sessions[i].Calls {
			delete(f.calls, callKey{i, sessions[i].Calls[j].ID})
		}
	}
	if len(sessions) > 0 {
		f.spare, sessions[0].Calls = sessions[0].Calls[:0], append([]transcript.Call(nil), sessions[0].Calls...)
	}
	f.sessions, f.unsound = nil, false
	return sessions
}

// An owner is the session that a row belongs to.
type owner struct {
	ID, Directory string
	Side          bool // the row is a subagent's
}

func (f *findings) session(o owner) int {
	i, seen := f.index[o.ID]
	if !seen {
		i, f.sessions = len(f.sessions), append(f.sessions, transcript.Session{Agent: f.agent, ID: strings.Clone(o.ID)})
		if f.index[f.sessions[i].ID] = i; i == 0 {
			f.sessions[i].Calls = f.spare
		}
	}
	// A subagent can work in another folder than its session.
	evidence := uint8(2)
	if o.Side {
		evidence = 1
	}
	if place := &f.sessions[i].Place; o.Directory != "" && evidence > place.Evidence {
		*place = transcript.Place{Folder: transcript.FolderName(o.Directory), Directory: strings.Clone(o.Directory), Evidence: evidence}
	}
	return i
}

// add takes a call whose Source is empty for an ordinary reply. It keeps none of the strings that it is given.
func (f *findings) add(o owner, call transcript.Call) {
	if call.Tokens == (transcript.Tokens{}) {
		return
	}
	if f.unsound = f.unsound || call.Time.IsZero() || o.ID == ""; f.unsound {
		return
	}
	switch {
	case call.Source != "":
	case o.Side:
		call.Source = transcript.Subagent
	default:
		call.Source = transcript.Reply
	}
	call.Model, call.Requested = f.model(call.Model), f.model(call.Requested)
	key := callKey{f.session(o), call.ID}
	session := &f.sessions[key.session]
	if i, seen := f.calls[key]; seen {
		session.Calls[i].Merge(&call)
		return
	}
	f.calls[key] = len(session.Calls)
	session.Calls = append(session.Calls, call)
}

func (f *findings) compacted(o owner, compaction transcript.Compaction) {
	if !o.Side && o.ID != "" && !compaction.Time.IsZero() {
		i := f.session(o)
		f.sessions[i].MergeFacts(&transcript.Session{Compactions: []transcript.Compaction{compaction}})
	}
}

func (f *findings) model(name string) string {
	kept, seen := f.models[name]
	if !seen {
		kept = strings.Clone(name)
		f.models[kept] = kept
	}
	return kept
}

// id is the same for all rows of this agent that agree in text and in the figures.
func (f *findings) id(text string, tokens transcript.Tokens, figures ...int64) uint64 {
	digits := make([]byte, 0, 64)
	for _, group := range [][]int64{{tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite()}, figures} {
		for _, n := range group {
			digits = binary.AppendVarint(digits, n)
		}
	}
	return transcript.CallID(f.agent, text, string(digits))
}

// fromPrompt takes the cached tokens out of a prompt that includes them. One that is too small for that never did.
func fromPrompt(prompt, read, written, output int64) transcript.Tokens {
	if prompt >= read+written {
		prompt -= read + written
	}
	return transcript.Tokens{Input: prompt, Output: output, CacheRead: read, CacheWrite5m: written}
}
