// Package litellm reads what one key's owner, and their team, spend on a LiteLLM proxy.
//
// Start with [Client.Report]. Package page draws the [Report] that it returns.
//
// A proxy keeps two kinds of figure, which do not quite agree. A counter is
// what a cap is enforced against, and covers that budget's own period. The proxy's
// ledger has a row for each UTC day, key and model, and says where the money
// went. Each field of a report says which it is. Money is in US dollars.
//
// No report, error or cache file holds a token or a key's hash.
package litellm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
)

// A Client is one virtual key on one proxy.
type Client struct {
	// BaseURL is the proxy's address. A trailing /, /v1 or /anthropic is ignored.
	BaseURL string
	// Token is the key. It is sent to BaseURL alone: redirects are not followed.
	Token string
	// HTTPClient supplies the transport and the time limit of one request. Nil means 20 seconds.
	HTTPClient *http.Client
	// CacheDir, when set, keeps the ledger's closed days between reports. It can be deleted at any time.
	CacheDir string
}

// Options chooses what a report covers. The zero value suits most callers.
type Options struct {
	// TeamID defaults to the key's team, or else to its owner's only team.
	TeamID string
	// Start is in the first UTC day of the ledger, by default the 1st of the month eleven
	// months ago. The cycle and the last week are always read in full.
	Start time.Time
	// Now defaults to the present.
	Now time.Time
}

// Report reads the proxy, retrying what is transient until ctx ends. A part
// that the proxy withholds is left out with the reason, and is no error.
// A proxy that locks the key out for its spend gives an [*OverBudgetError].
func (c Client) Report(ctx context.Context, opts Options) (*Report, error) {
	now := cmp.Or(opts.Now, time.Now()).UTC()
	s, err := c.newReader(now)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	s.cache = openCache(c.CacheDir, s.base+"\n"+s.token+"\n"+opts.TeamID, now)
	s.askAhead(ctx, s.cache.Requests)
	s.cache.readLedgers()
	found, err := s.gather(ctx, opts)
	if err != nil {
		return nil, err
	}
	s.cache.save(s.repeatable)
	return found.report(), nil
}

// Probe asks, without the token, whether BaseURL is a LiteLLM proxy. If it is
// not, the error is [ErrNotLiteLLM].
func (c Client) Probe(ctx context.Context) error {
	c.Token = ""
	s, err := c.newReader(time.Now())
	if err != nil {
		return err
	}
	_, err = s.ownKey(ctx)
	if errors.Is(err, ErrNotLiteLLM) || !isRefusal(err) {
		return err
	}
	return nil
}

// Host is the proxy's host and port, which are safe to show.
func (c Client) Host() string {
	u, err := httpclient.ParseURL(c.BaseURL)
	if err != nil {
		return ""
	}
	return u.Host
}

// rootURL is where the report routes are: the clients' API paths sit below it.
func rootURL(raw string) (string, error) {
	u, err := httpclient.ParseURL(raw)
	if err != nil {
		return "", err
	}
	path := strings.TrimRight(u.EscapedPath(), "/")
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/v1"), "/anthropic")
	return u.Scheme + "://" + u.Host + path, nil
}
