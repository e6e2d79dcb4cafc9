package slackreport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
)

// A Webhook is where reports go.
type Webhook struct {
	// URL is a Workflow Builder trigger, or an incoming webhook (/services/…).
	// It is a credential, and no error of this package holds it.
	URL string
	// Client supplies the transport and the time limit. Nil means 30 seconds in all.
	// Redirects are never followed.
	Client *http.Client
}

// Body is the value that [Webhook.Send] posts as JSON: p's five variables for a trigger,
// or a message laid out for a phone for an incoming webhook.
func (w Webhook) Body(p Payload) any {
	if u, err := httpclient.ParseURL(w.URL); err == nil && strings.HasPrefix(u.Path, "/services/") {
		return p.slackMessage()
	}
	return p.variables()
}

// Send posts p. It retries only what certainly did not post: a 429, or a
// failure to connect. A nil error means that Slack accepted the report; a
// workflow's later step can still fail to deliver it.
func (w Webhook) Send(ctx context.Context, p Payload) error {
	reply, err := httpclient.PostJSON(ctx, httpclient.New(httpclient.Options{Base: w.Client}), w.URL, w.Body(p))
	if replyWasLost(err) {
		return fmt.Errorf("post to Slack: %w; it may have arrived, so look before sending it again", err)
	}
	if err != nil {
		return fmt.Errorf("post to Slack: %w", err)
	}
	body := strings.TrimSpace(string(reply.Body))
	if reply.OK() && (body == "ok" || gjson.Valid(body) && gjson.Get(body, "ok").Type == gjson.True) {
		return nil
	}
	return fmt.Errorf("post to Slack: not accepted (HTTP %d): %s", reply.Status, reason(body))
}

func replyWasLost(err error) bool {
	return errors.Is(err, httpclient.ErrTimeout) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET)
}

func reason(body string) string {
	if body == "" {
		return "the reply was empty"
	}
	return httpclient.Excerpt(cmp.Or(gjson.Get(body, "error").String(), body))
}
