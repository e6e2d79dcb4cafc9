// Package litellmtest is a stand-in LiteLLM proxy on loopback. It keeps the
// real one's contract: who may read what, the wording of refusals, and ledger
// pages whose order changes from one request to the next.
//
// Its data is one made-up team, as LiteLLM 1.82.6's own routes print it.
package litellmtest

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// The keys that the proxy knows.
const (
	MemberToken  = "sk-example-ada"     // of u-ada, an ordinary member of team-platform
	ServiceToken = "sk-example-service" // of the team, with no user
	AdminToken   = "sk-example-admin"   // of a proxy admin who has spent nothing
)

// Now is the moment that the data describes: a Thursday, mid-cycle.
var Now = time.Date(2026, 10, 15, 14, 30, 0, 0, time.UTC)

//go:embed testdata
var data embed.FS

// A Proxy is a running stand-in. Change its fields only between reports.
type Proxy struct {
	URL  string
	Rows []Row
	// Team, User and Deleted are the replies of /team/info, /user/info and
	// /key/list?status=deleted. Team's keys are all the live keys there are.
	Team, User, Deleted string
	// Delay is the least time that a reply takes.
	Delay time.Duration

	mu        sync.Mutex
	intercept func(http.ResponseWriter, *http.Request) bool
	requests  []string
}

// Start serves the data until the test ends.
func Start(t testing.TB) *Proxy {
	p, stop := New()
	t.Cleanup(stop)
	return p
}

// New is Start for a caller that is not a test.
func New() (p *Proxy, stop func()) {
	p = &Proxy{Rows: sampleRows(), Team: file("team_info.json"), User: file("user_info.json"), Deleted: file("key_list_deleted.json")}
	server := httptest.NewServer(http.HandlerFunc(p.serve))
	p.URL = server.URL
	return p, server.Close
}

// MoveTo shifts the data in time, so that its last day is now's.
func (p *Proxy) MoveTo(now time.Time) {
	const day = 24 * time.Hour
	today := now.UTC().Truncate(day)
	for i, row := range p.Rows {
		date, _ := time.Parse(time.DateOnly, row.Date)
		p.Rows[i].Date = date.Add(today.Sub(Now.Truncate(day))).Format(time.DateOnly)
	}
	p.Team = strings.NewReplacer(
		"2026-11-01T", today.AddDate(0, 1, 1-today.Day()).Format("2006-01-02T"),
		"2026-10-19T", today.AddDate(0, 0, 7-int(today.Weekday()+6)%7).Format("2006-01-02T"),
		"2027-01-31T", today.AddDate(0, 3, 0).Format("2006-01-02T"),
	).Replace(p.Team)
}

// Set changes one value in a JSON document, such as Team.
func Set(document *string, path string, value any) {
	edited, err := sjson.Set(*document, path, value)
	if err != nil {
		panic(err)
	}
	*document = edited
}

// Intercept lets handle see each request first. It returns true if it has answered.
func (p *Proxy) Intercept(handle func(http.ResponseWriter, *http.Request) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.intercept = handle
}

// Refuse answers every route that starts with prefix by one of the replies in testdata/errors.
func (p *Proxy) Refuse(prefix string, status int, name string) {
	p.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasPrefix(r.URL.Path, prefix) {
			return false
		}
		WriteError(w, status, name)
		return true
	})
}

// WriteError answers with one of the replies in testdata/errors.
func WriteError(w http.ResponseWriter, status int, name string) {
	w.WriteHeader(status)
	io.WriteString(w, file("errors/"+name+".json"))
}

// TakeRequests returns the URIs asked for since it was last called.
func (p *Proxy) TakeRequests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests := p.requests
	p.requests = nil
	return requests
}

// Secrets are the tokens, key hashes and password hash that nothing may show or store.
func (p *Proxy) Secrets() []string {
	secrets := []string{MemberToken, ServiceToken, AdminToken, "sk-...", gjson.Get(p.User, "user_info.password").Str}
	for _, row := range p.Rows {
		secrets = append(secrets, row.Key[:16])
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}

// Hash is a token's name in the proxy's replies.
func Hash(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

func file(name string) string {
	text, err := data.ReadFile("testdata/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.requests = append(p.requests, r.RequestURI)
	intercept := p.intercept
	p.mu.Unlock()
	due := time.Now().Add(p.Delay)
	w.Header().Set("Content-Type", "application/json")
	if intercept != nil && intercept(w, r) {
		return
	}
	reply := p.answer(r)
	time.Sleep(time.Until(due))
	w.WriteHeader(reply.status)
	io.WriteString(w, reply.body)
}
