package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/sessions"
)

const (
	maxUpload  = 25 << 20
	maxRequest = 64 << 10
)

type object = map[string]any

func (s *Server) health(*http.Request) (any, error) {
	health := s.Health
	for _, a := range s.Sessions.Agents {
		if _, err := child.Find(a.Program); err == nil {
			health.Agents = append(health.Agents, a.Name)
		}
	}
	return health, nil
}

func (s *Server) pair(r *http.Request) (any, error) {
	request, err := decode[struct{ Code string }](r, maxRequest)
	if err != nil {
		return nil, err
	}
	secret, err := s.Keys.Redeem(request.Code, time.Now())
	return object{"secret": secret}, err
}

func (s *Server) setup(*http.Request) (any, error) {
	agents := []object{}
	for _, a := range s.Sessions.Agents {
		var modes []agent.Choice
		for _, mode := range agent.Modes {
			if allows, ok := a.Allows[mode]; ok {
				modes = append(modes, agent.Choice{ID: string(mode), Label: string(mode), Detail: allows})
			}
		}
		missing := ""
		if _, err := child.Find(a.Program); err != nil {
			missing = err.Error()
		}
		agents = append(agents, object{"name": a.Name, "modes": modes, "missing": missing})
	}
	return object{
		"agents": agents, "defaultMode": s.Sessions.DefaultMode, "home": s.Home, "notifies": s.Health.Notifies,
		"maxUpload": maxUpload, "maxAttachments": sessions.MaxAttachments,
	}, nil
}

func (s *Server) quota(*http.Request) (any, error) { return s.Quota.Cards(time.Now()), nil }

func (s *Server) repos(*http.Request) (any, error) { return s.Repos.List(), nil }

func (s *Server) list(*http.Request) (any, error) { return s.Sessions.Views(), nil }

func (s *Server) saved(r *http.Request) (any, error) {
	return s.Sessions.Saved(r.Context(), r.FormValue("agent"), r.FormValue("dir"))
}

func (s *Server) create(r *http.Request) (any, error) {
	draft, err := decode[sessions.Draft](r, maxRequest)
	if err != nil {
		return nil, err
	}
	if rest, ok := strings.CutPrefix(draft.Dir+"/", "~/"); ok {
		draft.Dir = filepath.Join(s.Home, rest)
	}
	session, err := s.Sessions.Create(draft)
	if err != nil {
		return nil, err
	}
	return session.View(), nil
}

func (s *Server) delete(session *sessions.Session, _ *http.Request) (any, error) {
	return object{}, s.Sessions.Delete(session)
}

func change(session *sessions.Session, r *http.Request) (any, error) {
	change, err := decode[sessions.Change](r, maxRequest)
	if err == nil {
		err = session.Apply(change)
	}
	return session.View(), err
}

func send(session *sessions.Session, r *http.Request) (any, error) {
	message, err := decode[sessions.Message](r, 2*sessions.MaxMessage+maxRequest) // JSON escapes some bytes
	if err == nil {
		err = session.Send(r.Context(), message)
	}
	return session.View(), err
}

func answer(session *sessions.Session, r *http.Request) (any, error) {
	answer, err := decode[agent.Answer](r, maxRequest)
	if err == nil {
		err = session.Answer(answer)
	}
	return session.View(), err
}

func stop(session *sessions.Session, _ *http.Request) (any, error) {
	session.Stop()
	return session.View(), nil
}

func takeOver(session *sessions.Session, r *http.Request) (any, error) {
	request, err := decode[struct{ Interrupt bool }](r, maxRequest)
	if err == nil {
		err = session.TakeOver(r.Context(), request.Interrupt)
	}
	return session.View(), err
}

func catalog(session *sessions.Session, r *http.Request) (any, error) {
	return session.Catalog(r.Context())
}

// earlier is the page before an offset, or the last page.
func earlier(session *sessions.Session, r *http.Request) (any, error) {
	before, err := session.Log.End()
	if err != nil {
		return nil, err
	}
	if offset, err := strconv.ParseInt(r.FormValue("before"), 10, 64); err == nil {
		before = min(before, offset)
	}
	return (&follower{log: session.Log}).page(before)
}

func (s *Server) upload(session *sessions.Session, r *http.Request) (any, error) {
	refusal := tooLarge(fmt.Sprintf("an attachment can be %d MiB at most", maxUpload>>20))
	if r.ContentLength > maxUpload {
		return nil, refusal
	}
	name, err := s.Sessions.Store.Upload(session.ID, r.URL.Query().Get("name"), http.MaxBytesReader(nil, r.Body, maxUpload))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, refusal
	}
	return object{"name": name}, err
}

// download never lets an upload be taken for a page: script in this origin would be a shell.
func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	session, err := s.Sessions.Get(r.PathValue("id"))
	if err != nil {
		fail(w, http.StatusNotFound, err.Error())
		return
	}
	file, err := s.Sessions.Store.OpenUpload(session.ID, r.PathValue("name"))
	if err != nil {
		fail(w, http.StatusNotFound, "there is no such attachment")
		return
	}
	defer file.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment")
	w.Header().Add("Content-Security-Policy", "sandbox")
	_, _ = io.Copy(w, file) // the client has gone
}
