// Package web is the hub's HTTP face: the embedded page, a JSON API, and one
// stream of changes. Start with Handler.
package web

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"strings"
	"syscall"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/pairing"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/quota"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/repos"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/sessions"
)

//go:embed static/*.html static/*.css static/*.js static/*.json static/*.svg static/*.png
var static embed.FS

// Health is the reply of /healthz, which anyone may read.
type Health struct {
	OK       bool      `json:"ok"`
	Version  string    `json:"version"`
	Build    string    `json:"build"`
	Started  time.Time `json:"started"`
	Folder   string    `json:"folder"`   // a hash of the data folder's path
	Agents   []string  `json:"agents"`   // those on the hub's PATH
	Notifies string    `json:"notifies"` // the services that notifications go to
}

// A Server is all that the routes need.
type Server struct {
	Sessions *sessions.Manager
	Quota    *quota.Board
	Repos    *repos.Scanner
	Keys     *pairing.Keys
	Health   Health
	Home     string
	// IsOwnName reports whether to answer to a lower-case host name that is not loopback's.
	IsOwnName func(host string) bool
}

// Handler serves the hub.
func (s *Server) Handler() http.Handler {
	api := http.NewServeMux()
	api.Handle("GET /api/setup", route(s.setup))
	api.Handle("GET /api/quota", route(s.quota))
	api.Handle("GET /api/repos", route(s.repos))
	api.Handle("GET /api/saved", route(s.saved))
	api.Handle("GET /api/sessions", route(s.list))
	api.Handle("POST /api/sessions", route(s.create))
	api.Handle("PATCH /api/sessions/{id}", s.sessionRoute(change))
	api.Handle("DELETE /api/sessions/{id}", s.sessionRoute(s.delete))
	api.Handle("GET /api/sessions/{id}/events", s.sessionRoute(earlier))
	api.Handle("GET /api/sessions/{id}/catalog", s.sessionRoute(catalog))
	api.Handle("POST /api/sessions/{id}/messages", s.sessionRoute(send))
	api.Handle("POST /api/sessions/{id}/answers", s.sessionRoute(answer))
	api.Handle("POST /api/sessions/{id}/stop", s.sessionRoute(stop))
	api.Handle("POST /api/sessions/{id}/take-over", s.sessionRoute(takeOver))
	api.Handle("POST /api/sessions/{id}/files", s.sessionRoute(s.upload))
	api.HandleFunc("GET /api/sessions/{id}/files/{name}", s.download)
	api.HandleFunc("GET /api/stream", s.stream)

	open := http.NewServeMux()
	open.Handle("/api/", s.requireSecret(api))
	open.Handle("POST /api/pair", route(s.pair))
	open.Handle("GET /healthz", route(s.health))
	open.Handle("/", s.page())
	return s.guard(open)
}

func (s *Server) page() http.Handler {
	files, _ := fs.Sub(static, "static") // fails only for a malformed name
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", `"`+s.Health.Build+`"`)
		server.ServeHTTP(w, r)
	})
}

// A route returns a value to send as JSON.
type route func(*http.Request) (any, error)

func (handle route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	value, err := handle(r)
	if err != nil {
		fail(w, statusOf(err), err.Error())
		return
	}
	writeJSON(w, http.StatusOK, value)
}

func (s *Server) sessionRoute(handle func(*sessions.Session, *http.Request) (any, error)) route {
	return func(r *http.Request) (any, error) {
		session, err := s.Sessions.Get(r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return handle(session, r)
	}
}

// tooLarge is a body past its limit.
type tooLarge string

func (t tooLarge) Error() string { return string(t) }

// statusOf is below 500 for what a retry cannot fix.
func statusOf(err error) int {
	switch {
	case errors.As(err, new(sessions.Refusal)):
		return http.StatusBadRequest
	case errors.As(err, new(tooLarge)):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, holder.ErrWorking):
		return http.StatusConflict
	case errors.Is(err, pairing.ErrBadCode):
		return http.StatusForbidden
	case errors.Is(err, sessions.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, syscall.ENOSPC):
		return http.StatusInsufficientStorage
	}
	return http.StatusInternalServerError
}

func fail(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, map[string]string{"error": message})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = newEncoder(w).Encode(value) // the client has gone
}

func newEncoder(w http.ResponseWriter) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func decode[T any](r *http.Request, limit int64) (value T, err error) {
	err = json.NewDecoder(http.MaxBytesReader(nil, r.Body, limit)).Decode(&value)
	if errors.As(err, new(*http.MaxBytesError)) {
		return value, tooLarge("the request is too large: attach long text as a file")
	}
	if err != nil {
		return value, sessions.Refusal("the request is not the JSON expected: " + strings.TrimPrefix(err.Error(), "json: "))
	}
	return value, nil
}
