package burst

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
)

const (
	maxReplySize = 8 << 20
	stateEvery   = time.Minute
)

// A dashboard asks Burst's local server.
type dashboard struct {
	dir    string
	client *http.Client
	// state is /api/state, which is slow for Burst to work out and so is asked for less often.
	state   gjson.Result
	stateAt time.Time
}

func (d *dashboard) Status(ctx context.Context, session string, now time.Time) gateway.Status {
	status := gateway.Status{Name: "Burst"}
	var reply gjson.Result
	base, err := dashboardServer.address(d.dir)
	if err == nil {
		reply, err = d.get(ctx, fmt.Sprintf("%s/api/mod?session=%s&since=%d", base, url.QueryEscape(session), now.Unix()))
	}
	if err != nil {
		status.State, status.Trouble = []ui.Line{ui.Text(ui.High, "not answering")}, err.Error()
		return status
	}
	if now.Sub(d.stateAt) >= stateEvery {
		d.stateAt = now
		if state, err := d.get(ctx, base+"/api/state"); err == nil {
			d.state = state
		}
	}
	figures, version := d.state.Get("context"), reply.Get("version").String()
	status.Summary, status.Savings = version+" at "+base, readSavings(figures, session, now)
	status.Context = readContext(reply.Get("session"), figures)

	route, failing := ui.Text(ui.Normal, "primary"), ui.Line{}
	if d.state.Get("intercept.active").Type == gjson.False {
		route, status.Context = ui.Text(ui.High, "not in use"), nil // it is that of the last call that Burst saw
		status.Trouble = cmp.Or(d.state.Get("config_error").Str, d.state.Get("intercept.inactive_reason").Str, "Claude Code is not set to use it.")
	} else if reply.Get("route").Str == "SECONDARY" || reply.Get("overflow").Bool() {
		route = ui.Text(ui.Raised, "secondary")
	}
	if reply.Get("primary_failing").Bool() {
		failing = ui.Text(ui.High, "Anthropic is not answering")
	}
	status.State = []ui.Line{route, failing, ui.Text(ui.Dim, version), ui.Link(base)}
	for _, problem := range reply.Get("problems").Array() {
		tone := ui.Raised
		if problem.Get("severity").Str == "error" {
			tone = ui.High
		}
		status.Problems = append(status.Problems, gateway.Problem{Tone: tone, Text: problem.Get("title").String()})
	}
	return status
}

func readContext(session, figures gjson.Result) *gateway.Context {
	c := &gateway.Context{
		Tokens: session.Get("context").Int(), CompactAt: session.Get("compact_at").Int(),
		WarnAtPercent: cmp.Or(figures.Get("compaction.warn_at_percent").Float(), 80),
	}
	if c.Tokens <= 0 || c.CompactAt <= 0 {
		return nil
	}
	for _, part := range session.Get("parts").Array() {
		if tokens := part.Get("tokens").Int(); tokens > 0 {
			c.Parts = append(c.Parts, gateway.Part{Name: part.Get("name").String(), Tokens: tokens})
		}
	}
	note := ""
	if session.Get("learned").Bool() {
		note = " (learned)"
	}
	c.Facts = []ui.Line{ui.Figure("Burst compacts at ", ui.High, humanize.Tokens(c.CompactAt), note)}
	if held := session.Get("raw").Int(); 10*held > 11*c.Tokens {
		c.Facts = append(c.Facts, ui.Figure("uncompacted ", ui.Grade(float64(held), 0, 300_000), humanize.Tokens(held), ""))
	}
	switch state := session.Get("state").String(); {
	case state == "summarising":
		c.Facts = append(c.Facts, ui.Text(ui.Raised, "compacting…"))
	case strings.HasPrefix(state, "summary ready"):
		c.Facts = append(c.Facts, ui.Text(ui.Neutral, "the next prompt compacts"))
	case strings.HasPrefix(state, "over threshold"):
		c.Facts = append(c.Facts, ui.Text(ui.High, state))
	}
	return c
}

func (d *dashboard) get(ctx context.Context, address string) (gjson.Result, error) {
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
