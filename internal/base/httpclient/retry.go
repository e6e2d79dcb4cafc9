package httpclient

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/tidwall/gjson"
)

const (
	firstWait = 250 * time.Millisecond
	peekSize  = 16 << 10
)

// A retryPolicy follows one request through its attempts.
type retryPolicy struct {
	read      bool
	transient func(status int, body []byte) bool
	attempts  int
	wait      time.Duration
}

func (p *retryPolicy) check(ctx context.Context, resp *http.Response, err error) (bool, error) {
	p.wait = firstWait << (2 * p.attempts)
	p.attempts++
	if ctx.Err() != nil || !p.worthRetrying(ctx, resp, err) {
		return false, nil
	}
	// Waiting past the deadline would only trade the server's reason for a time-out.
	deadline, bounded := ctx.Deadline()
	return !bounded || time.Until(deadline) > p.wait, nil
}

func (p *retryPolicy) backoff(_, _ time.Duration, _ int, _ *http.Response) time.Duration {
	return p.wait
}

func (p *retryPolicy) worthRetrying(ctx context.Context, resp *http.Response, err error) bool {
	if err != nil {
		if !p.read {
			return neverConnected(err)
		}
		retry, _ := retryablehttp.DefaultRetryPolicy(ctx, nil, err)
		return retry
	}
	if resp.StatusCode < http.StatusBadRequest {
		return false
	}
	body := peek(resp)
	p.wait = max(p.wait, askedWait(resp.Header, body))
	if p.read {
		return p.transient(resp.StatusCode, body)
	}
	return resp.StatusCode == http.StatusTooManyRequests
}

func neverConnected(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && (op.Op == "dial" || op.Op == "proxyconnect")
}

// peek returns the start of the body and leaves all of it to be read.
func peek(resp *http.Response) []byte {
	start, _ := io.ReadAll(io.LimitReader(resp.Body, peekSize)) // a failed read fails again for the caller
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), resp.Body), resp.Body}
	return start
}

// askedWait is the pause that a server asks for. Discord and Telegram give theirs in the body.
func askedWait(header http.Header, body []byte) time.Duration {
	after := header.Get("Retry-After")
	if date, err := http.ParseTime(after); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseFloat(after, 64)
	seconds = max(seconds, gjson.GetBytes(body, "retry_after").Float(), gjson.GetBytes(body, "parameters.retry_after").Float())
	const day = 24 * 60 * 60
	return time.Duration(min(seconds, day) * float64(time.Second))
}
