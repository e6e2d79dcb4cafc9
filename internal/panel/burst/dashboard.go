package burst

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/textfile"
)

const (
	maxConfigSize = 1 << 20
	maxReplySize  = 8 << 20
	savingsEvery  = time.Minute
)

// Status is what the dashboard says now.
type Status struct {
	URL         string
	Unreachable string // why there is no answer
	Version     string
	OnSecondary bool
	Failing     bool // Anthropic is not answering it
	Problems    []Problem
	Context     *Context // nil until Burst has seen a request of the session
	Savings     Savings
}

// A Problem is a warning or an error that still stands.
type Problem struct {
	Title   string
	IsError bool
}

// Context is what Burst sends for a session, which after its compaction is less than Claude Code holds.
type Context struct {
	Tokens, Uncompacted, CompactAt int64
	IsLearned                      bool
	State                          string
	Parts                          []Part
}

// A Part is one kind of content in the context.
type Part struct {
	Name   string
	Tokens int64
}

// A Dashboard asks Burst's local server.
type Dashboard struct {
	dir       string
	client    *http.Client
	savings   Savings
	savingsAt time.Time
}

// NewDashboard is the dashboard that the configuration in dir names.
func NewDashboard(dir string) *Dashboard {
	noRetry := func(int, []byte) bool { return false }
	return &Dashboard{dir: dir, client: httpclient.New(httpclient.Options{Timeout: 4 * time.Second, Transient: noRetry})}
}

// Status asks about one session. It can take seconds.
func (d *Dashboard) Status(ctx context.Context, session string, now time.Time) Status {
	base, err := d.address()
	if err != nil {
		return Status{Unreachable: err.Error()}
	}
	reply, err := d.get(ctx, fmt.Sprintf("%s/api/mod?session=%s&since=%d", base, url.QueryEscape(session), now.Unix()))
	if err != nil {
		return Status{URL: base, Unreachable: err.Error()}
	}
	if now.Sub(d.savingsAt) >= savingsEvery {
		d.savings, d.savingsAt = d.readSavings(ctx, base, now), now
	}
	status := Status{
		URL:         base,
		Version:     reply.Get("version").String(),
		OnSecondary: reply.Get("route").Str == "SECONDARY" || reply.Get("overflow").Bool(),
		Failing:     reply.Get("primary_failing").Bool(),
		Context:     readContext(reply.Get("session")),
		Savings:     d.savings,
	}
	for _, problem := range reply.Get("problems").Array() {
		status.Problems = append(status.Problems, Problem{problem.Get("title").String(), problem.Get("severity").Str == "error"})
	}
	return status
}

func readContext(session gjson.Result) *Context {
	if session.Get("context").Int() <= 0 {
		return nil
	}
	c := &Context{
		Tokens:      session.Get("context").Int(),
		Uncompacted: session.Get("raw").Int(),
		CompactAt:   session.Get("compact_at").Int(),
		IsLearned:   session.Get("learned").Bool(),
		State:       session.Get("state").String(),
	}
	for _, part := range session.Get("parts").Array() {
		if tokens := part.Get("tokens").Int(); tokens > 0 {
			c.Parts = append(c.Parts, Part{part.Get("name").String(), tokens})
		}
	}
	return c
}

// address is always on this machine: a session's id is not for anywhere else.
func (d *Dashboard) address() (string, error) {
	config, err := textfile.ReadFile(filepath.Join(d.dir, "config.json"), maxConfigSize)
	if err != nil {
		return "", err
	}
	if !gjson.ValidBytes(config) {
		return "", fmt.Errorf("%s is not valid JSON", filepath.Join(d.dir, "config.json"))
	}
	listen := cmp.Or(gjson.GetBytes(config, "admin_listen").Str, "127.0.0.1:7788")
	host, port, err := net.SplitHostPort(listen)
	ip := net.ParseIP(host)
	if host == "" || ip.IsUnspecified() {
		host = "127.0.0.1"
	} else if host != "localhost" && !ip.IsLoopback() {
		host = ""
	}
	if err != nil || host == "" {
		return "", fmt.Errorf("admin_listen is %q, which is not a port on this machine", listen)
	}
	return "http://" + net.JoinHostPort(host, port), nil
}

func (d *Dashboard) get(ctx context.Context, address string) (gjson.Result, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return gjson.Result{}, err
	}
	reply, err := httpclient.Do(d.client, req, maxReplySize)
	if err != nil {
		return gjson.Result{}, err
	}
	if !reply.OK() || !gjson.ValidBytes(reply.Body) {
		return gjson.Result{}, fmt.Errorf("its dashboard answered HTTP %d without the figures", reply.Status)
	}
	return gjson.ParseBytes(reply.Body), nil
}
