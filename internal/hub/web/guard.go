package web

import (
	"net/http"
	"net/url"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; " +
	"connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// guard stands before every route, the open ones too.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch {
		case r.Header.Get("Tailscale-Funnel-Request") != "":
			fail(w, http.StatusForbidden, "the hub is a shell, and is never served through Funnel: use tailscale serve")
		case !s.answersTo(r.Host):
			fail(w, http.StatusForbidden, "the hub does not answer to this host name: if it is yours, set HUB_URL")
		case !sameOrigin(r):
			fail(w, http.StatusForbidden, "requests from other sites are refused")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo stops DNS rebinding, which needs a name whose address the attacker
// sets. The port is free, for tunnels.
func (s *Server) answersTo(hostPort string) bool {
	switch host := strings.ToLower((&url.URL{Host: hostPort}).Hostname()); host {
	case "":
		return false
	case "127.0.0.1", "::1", "localhost":
		return true
	default:
		return s.IsOwnName(host)
	}
}

// sameOrigin lets another site link to the page, as a notification does, and nothing more.
func sameOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		return err == nil && strings.EqualFold(u.Host, r.Host)
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return site == "" || site == "same-origin" || site == "none" || r.URL.Path == "/"
}

// paired goes by a header, never a cookie: a cookie is sent to every port of the host.
func (s *Server) paired(r *http.Request) bool {
	secret, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	return ok && s.Keys.Accepts(secret)
}

func (s *Server) requireSecret(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.paired(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, http.StatusUnauthorized, `this browser is not paired: run "cloudcli-hub pair"`)
			return
		}
		next.ServeHTTP(w, r)
	})
}
