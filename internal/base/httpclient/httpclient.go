// Package httpclient makes every outgoing request of the kit. Its clients have
// a deadline, follow no redirect, log nothing and never send a write twice.
// Start with [New], and send with [Do] or [PostJSON], whose errors hold no URL:
// a webhook's URL is its credential.
package httpclient

import (
	"cmp"
	"net"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	defaultTimeout = 30 * time.Second
	connectTimeout = 8 * time.Second
	maxRetries     = 3
)

// Options adjusts a client. The zero value is ready to use.
type Options struct {
	// Base supplies the transport and cookies, for a caller with a client of its own.
	Base *http.Client
	// Timeout bounds a request with all its retries. It defaults to Base's, then to 30 seconds.
	Timeout time.Duration
	// Transient tells which refusals of a GET to retry, given the start of the
	// body. It defaults to [TransientStatus].
	Transient func(status int, body []byte) bool
}

// New returns a client that retries a GET on any transient failure, and other
// methods only when the server certainly did not act: a 429, or no connection.
func New(opts Options) *http.Client {
	base := cmp.Or(opts.Base, &http.Client{})
	single := &http.Client{Transport: base.Transport, Jar: base.Jar, CheckRedirect: stayPut}
	if single.Transport == nil {
		single.Transport = newTransport()
	}
	if opts.Transient == nil {
		opts.Transient = func(status int, _ []byte) bool { return TransientStatus(status) }
	}
	return &http.Client{
		Transport:     retrier{single, opts.Transient},
		Timeout:       cmp.Or(opts.Timeout, base.Timeout, defaultTimeout),
		CheckRedirect: stayPut,
	}
}

// TransientStatus reports whether a status says "try again later".
func TransientStatus(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout ||
		status >= 500 && status != http.StatusNotImplemented
}

// stayPut refuses redirects, which carry a secret elsewhere and turn a POST
// into a GET whose 200 looks like success.
func stayPut(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		IdleConnTimeout:     time.Minute,
		MaxIdleConnsPerHost: 32,
		ForceAttemptHTTP2:   true,
	}
}

type retrier struct {
	single    *http.Client
	transient func(status int, body []byte) bool
}

func (r retrier) RoundTrip(req *http.Request) (*http.Response, error) {
	policy := &retryPolicy{read: req.Method == http.MethodGet, transient: r.transient}
	transport := retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient:   r.single,
		RetryMax:     maxRetries,
		CheckRetry:   policy.check,
		Backoff:      policy.backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}}
	return transport.RoundTrip(req)
}
