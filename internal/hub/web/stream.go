package web

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/sessions"
)

const (
	// heartbeat lets the page tell a quiet connection from a dead one.
	heartbeat    = 5 * time.Second
	writeTimeout = 30 * time.Second
	// After each write the stream rests, so that a fast agent's pieces travel together.
	restPerWrite = 30 * time.Millisecond
	restPerByte  = 2 * time.Microsecond // a long code block is sent whole each time
)

// An update is one line of the stream. An empty one is a heartbeat.
type update struct {
	Build      string           `json:"build,omitempty"`    // on the first, whose Sessions are all there are
	Notifies   string           `json:"notifies,omitempty"` // on the first too, as a restart can change it
	Sessions   []*sessions.View `json:"sessions,omitempty"`
	Removed    []string         `json:"removed,omitempty"`
	Transcript *batch           `json:"transcript,omitempty"`
}

// stream sends changes to the list and, with ?session=ID&after=OFFSET, that
// session's log. Each client reads at its own pace from the disk, so nothing is
// queued for a slow one and none can miss an event.
func (s *Server) stream(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	var log *follower
	session, err := s.Sessions.Get(r.FormValue("session"))
	if err == nil {
		log = &follower{log: session.Log}
		log.cursor, _ = strconv.ParseInt(r.FormValue("after"), 10, 64) // without one, the client gets the last page
	}
	go s.Sessions.Watch(ctx, session)
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("X-Accel-Buffering", "no")
	control, encoder := http.NewResponseController(w), newEncoder(w)
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()

	sent := map[string]*sessions.View{}
	var listChanged, grew <-chan struct{}
	next, due := update{Build: s.Health.Build, Notifies: s.Health.Notifies}, true
	for ctx.Err() == nil && s.paired(r) { // the secret can be rotated meanwhile
		if listChanged == nil {
			listChanged = s.Sessions.Changed()
			next.Sessions, next.Removed = diffViews(sent, s.Sessions.Views())
		}
		more := false
		if log != nil {
			grew = session.Grew()
			if next.Transcript, more, err = log.next(); err != nil {
				log, grew = nil, nil // deleted, or unreadable; the list goes on
				s.Sessions.Log.Warn("read a session's log", "session", session.ID, "error", err)
			}
		}
		if due || next.Transcript != nil || len(next.Sessions)+len(next.Removed) > 0 {
			if control.SetWriteDeadline(time.Now().Add(writeTimeout)) != nil || encoder.Encode(next) != nil || control.Flush() != nil {
				return
			}
			if !more {
				time.Sleep(rest(next.Transcript))
			}
		}
		if next, due = (update{}), false; more {
			continue
		}
		select {
		case <-ctx.Done():
		case <-listChanged:
			listChanged = nil
		case <-grew:
		case <-beat.C:
			due = true
		}
	}
}

func rest(sent *batch) time.Duration {
	rest := restPerWrite
	if sent != nil && len(sent.Items) > 0 {
		rest += time.Duration(len(sent.Items[len(sent.Items)-1].Tail)) * restPerByte
	}
	return min(rest, time.Second)
}

// diffViews brings sent up to date with views, and returns the difference.
func diffViews(sent map[string]*sessions.View, views []*sessions.View) (changed []*sessions.View, removed []string) {
	present := make(map[string]bool, len(views))
	for _, view := range views {
		if present[view.ID] = true; sent[view.ID] != view {
			sent[view.ID] = view
			changed = append(changed, view)
		}
	}
	for id := range sent {
		if !present[id] {
			delete(sent, id)
			removed = append(removed, id)
		}
	}
	return changed, removed
}
