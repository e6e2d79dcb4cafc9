package burst

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
)

const (
	maxReplySize = 8 << 20
	stateEvery   = time.Minute
)

// Status is what the dashboard says now.
type Status struct {
	URL         string
	Unreachable string // why there is no answer
	Bypassed    string // why Claude Code's requests do not go through it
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
	dir    string
	client *http.Client
	// From /api/state, which is dear to Burst and so is asked less often.
	savings  Savings
	bypassed string
	stateAt  time.Time
}

// NewDashboard is the dashboard that the configuration in dir names.
func NewDashboard(dir string) *Dashboard {
	noRetry := func(int, []byte) bool { return false }
	return &Dashboard{dir: dir, client: httpclient.New(httpclient.Options{Timeout: 4 * time.Second, Transient: noRetry})}
}

// Status asks about one session. It can take seconds.
func (d *Dashboard) Status(ctx context.Context, session string, now time.Time) Status {
	base, err := dashboardServer.address(d.dir)
	if err != nil {
		return Status{Unreachable: err.Error()}
	}
	reply, err := d.get(ctx, fmt.Sprintf("%s/api/mod?session=%s&since=%d", base, url.QueryEscape(session), now.Unix()))
	if err != nil {
		return Status{URL: base, Unreachable: err.Error()}
	}
	if now.Sub(d.stateAt) >= stateEvery {
		d.stateAt = now
		if state, err := d.get(ctx, base+"/api/state"); err == nil {
			d.savings, d.bypassed = readSavings(state, now), readBypassed(state)
		}
	}
	status := Status{
		URL:         base,
		Version:     reply.Get("version").String(),
		OnSecondary: reply.Get("route").Str == "SECONDARY" || reply.Get("overflow").Bool(),
		Failing:     reply.Get("primary_failing").Bool(),
		Bypassed:    d.bypassed,
		Savings:     d.savings,
	}
	if status.Bypassed == "" { // else it is that of the last request that Burst saw
		status.Context = readContext(reply.Get("session"))
	}
	for _, problem := range reply.Get("problems").Array() {
		status.Problems = append(status.Problems, Problem{problem.Get("title").String(), problem.Get("severity").Str == "error"})
	}
	return status
}

func readBypassed(state gjson.Result) string {
	if state.Get("intercept.active").Type != gjson.False {
		return ""
	}
	return cmp.Or(state.Get("config_error").Str, state.Get("intercept.inactive_reason").Str, "Claude Code is not set to use it.")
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
