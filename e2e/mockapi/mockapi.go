// Package mockapi is a scripted model API on loopback, for real agent CLIs to talk to.
//
// Start with [Start] and [Server.Script]. A script belongs to a marker, a word
// that the test puts in its prompt. The marker that comes last in a request's
// conversation picks the script, and the number of assistant messages since
// then picks the step. So a retry gets the same step again, and conversations
// can share a server. Anything unscripted is answered with [DefaultText].
package mockapi

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// DefaultText answers a request with no marker, or one past its script's end.
	DefaultText = "Nothing more to say."

	// Compaction is the marker that claude's own request for a summary holds.
	// Until it is scripted, the answer is DefaultSummary.
	Compaction     = "create a detailed summary"
	DefaultSummary = "The conversation so far, in short."

	patience = 2 * time.Minute
)

// A Request is one call for a model's reply.
type Request struct {
	Path   string
	Header http.Header
	Body   gjson.Result
	Model  string
	Marker string // "" when the conversation holds none
	Step   int    // assistant messages since the marker
}

// Contains reports whether text occurs anywhere in the request's messages.
func (r Request) Contains(text string) bool {
	return strings.Contains(allText(r.Body.Get("messages")), text)
}

// A Server is a running mock.
type Server struct {
	URL string

	mux      *http.ServeMux
	mu       sync.Mutex
	scripts  map[string]func(Request) Reply
	models   []string
	requests []Request
	recorded chan struct{} // closed and replaced at each request
}

// Start serves a mock until t ends.
func Start(t testing.TB) *Server {
	s := &Server{mux: http.NewServeMux(), scripts: map[string]func(Request) Reply{}, recorded: make(chan struct{})}
	s.Script(Compaction, Say("<summary>"+DefaultSummary+"</summary>"))
	s.mux.HandleFunc("POST /v1/messages", s.serveMessages)
	s.mux.HandleFunc("POST /v1/messages/count_tokens", serveTokenCount)
	s.mux.HandleFunc("POST /v1/chat/completions", s.serveChatCompletions)
	s.mux.HandleFunc("GET /v1/models", s.serveModels)

	server := httptest.NewServer(s.mux)
	s.URL = server.URL
	t.Cleanup(func() {
		server.CloseClientConnections() // ends replies that a gate still holds
		server.Close()
	})
	return s
}

// Script answers the conversation that holds marker with one step per request.
func (s *Server) Script(marker string, steps ...Reply) {
	s.ScriptFunc(marker, func(r Request) Reply {
		if r.Step < len(steps) {
			return steps[r.Step]
		}
		return Say(DefaultText)
	})
}

// ScriptFunc is Script for replies that depend on the request. The marker ""
// takes every request that holds no other.
func (s *Server) ScriptFunc(marker string, script func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[marker] = script
}

// Handle adds a route of the test's own, with a pattern as for [http.ServeMux].
func (s *Server) Handle(pattern string, handler http.HandlerFunc) { s.mux.Handle(pattern, handler) }

// SetModels sets the ids that /v1/models lists. Until then that route is not found.
func (s *Server) SetModels(ids ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models = ids
}

// Requests lists the requests that marker's script has been given, oldest first.
func (s *Server) Requests(marker string) []Request {
	return slices.DeleteFunc(s.AllRequests(), func(r Request) bool { return r.Marker != marker })
}

// AllRequests lists every request for a reply, oldest first.
func (s *Server) AllRequests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// WaitStep returns the first request for a step of marker's script, once it has come.
func (s *Server) WaitStep(t testing.TB, marker string, step int) Request {
	t.Helper()
	return s.WaitRequest(t, func(r Request) bool { return r.Marker == marker && r.Step == step })
}

// WaitRequest returns the first request that matches, once it has come.
func (s *Server) WaitRequest(t testing.TB, match func(Request) bool) Request {
	t.Helper()
	deadline := time.After(patience)
	for {
		s.mu.Lock()
		requests, recorded := s.requests, s.recorded
		s.mu.Unlock()
		if i := slices.IndexFunc(requests, match); i >= 0 {
			return requests[i]
		}
		select {
		case <-recorded:
		case <-deadline:
			t.Fatalf("none of %d requests matched in %v", len(requests), patience)
		}
	}
}

// take records a request of any dialect that has a "messages" list, and returns
// its reply with the defaults filled in, once past a leading gate. It reports
// false if the client has left.
func (s *Server) take(w http.ResponseWriter, r *http.Request) (Request, Reply, bool) {
	raw, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, Reply{}, false
	}
	body := gjson.ParseBytes(raw)
	request := Request{Path: r.URL.Path, Header: r.Header, Body: body, Model: body.Get("model").Str}

	s.mu.Lock()
	request.Marker, request.Step = s.lastMarker(body.Get("messages").Array())
	script := s.scripts[request.Marker]
	s.requests = append(s.requests, request)
	close(s.recorded)
	s.recorded = make(chan struct{})
	s.mu.Unlock()

	reply := Say(DefaultText)
	if script != nil {
		reply = script(request)
	}
	reply.Model = cmp.Or(reply.Model, request.Model)
	reply.Usage = cmp.Or(reply.Usage, &DefaultUsage)
	for key, values := range reply.Header {
		w.Header()[key] = values
	}
	if len(reply.Parts) > 0 && reply.Parts[0].Gate != nil && !reply.Parts[0].Gate.pass(r.Context()) {
		return request, reply, false
	}
	return request, reply, true
}

// lastMarker finds the marker that comes last outside the assistant's own
// messages. Of two that start at one place, the longer wins.
func (s *Server) lastMarker(messages []gjson.Result) (marker string, step int) {
	for _, message := range slices.Backward(messages) {
		if message.Get("role").Str == "assistant" {
			step++
			continue
		}
		text, latest := allText(message.Get("content")), -1
		for candidate := range s.scripts {
			at := strings.LastIndex(text, candidate)
			if candidate != "" && at >= 0 && (at > latest || at == latest && len(candidate) > len(marker)) {
				marker, latest = candidate, at
			}
		}
		if marker != "" {
			break
		}
	}
	return marker, step
}

// allText joins every string in a JSON value.
func allText(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.Str
	}
	var text strings.Builder
	for _, child := range value.ForEach {
		text.WriteString(allText(child) + "\n")
	}
	return text.String()
}
