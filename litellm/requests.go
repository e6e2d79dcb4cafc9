package litellm

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/semaphore"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
)

const (
	requestTimeout = 20 * time.Second
	maxInFlight    = 12
	maxReplySize   = 128 << 20 // a full ledger page is about 2 MiB
)

// A spendReader makes the requests of one report.
type spendReader struct {
	base, host, token string
	client            *http.Client
	inFlight          *semaphore.Weighted
	now               time.Time
	cache             *cache

	ahead map[string]func() (gjson.Result, error)

	mu         sync.Mutex
	repeatable []string // what the next report of this day will ask again
}

func (c Client) newReader(now time.Time) (*spendReader, error) {
	base, err := rootURL(c.BaseURL)
	if err != nil {
		return nil, fmt.Errorf("the proxy's base URL: %w", err)
	}
	opts := httpclient.Options{Base: c.HTTPClient, Transient: transient}
	if c.HTTPClient == nil {
		opts.Timeout = requestTimeout
	}
	return &spendReader{
		base: base, host: c.Host(), token: strings.TrimSpace(c.Token),
		client: httpclient.New(opts), inFlight: semaphore.NewWeighted(maxInFlight), now: now,
	}, nil
}

// askAhead starts the last report's requests. Each needs ids from an earlier
// reply, but those rarely change, so a report usually takes one round trip. A
// reply is used only if this report comes to ask for the very same thing.
func (s *spendReader) askAhead(ctx context.Context, requests []string) {
	s.ahead = map[string]func() (gjson.Result, error){}
	for _, request := range requests {
		reply := sync.OnceValues(func() (gjson.Result, error) { return s.send(ctx, request) })
		s.ahead[request] = reply
		go reply()
	}
}

func (s *spendReader) get(ctx context.Context, route string, query url.Values) (gjson.Result, error) {
	request := strings.TrimSuffix(route+"?"+query.Encode(), "?")
	closedDays := query.Has("start_date") && query.Get("start_date") < firstOpenDay(s.now).String()
	if !closedDays && !query.Has("api_key") { // a hash must stay out of the cache
		s.mu.Lock()
		s.repeatable = append(s.repeatable, request)
		s.mu.Unlock()
	}
	if reply, ok := s.ahead[request]; ok {
		return reply()
	}
	return s.send(ctx, request)
}

func (s *spendReader) send(ctx context.Context, request string) (gjson.Result, error) {
	reply, err := s.roundTrip(ctx, request)
	route, _, _ := strings.Cut(request, "?")
	switch {
	case err != nil:
		return gjson.Result{}, fmt.Errorf("ask %s for %s: %w", s.host, route, err)
	case !reply.OK():
		return gjson.Result{}, s.explain(route, reply)
	case !gjson.ValidBytes(reply.Body):
		return gjson.Result{}, s.unreadable(route)
	}
	return gjson.ParseBytes(reply.Body), nil
}

func (s *spendReader) roundTrip(ctx context.Context, request string) (httpclient.Reply, error) {
	if err := s.inFlight.Acquire(ctx, 1); err != nil {
		return httpclient.Reply{}, err
	}
	defer s.inFlight.Release(1)
	// The slash keeps even a damaged cache from naming another host.
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.base+"/"+strings.TrimPrefix(request, "/"), nil)
	if err != nil {
		return httpclient.Reply{}, err
	}
	if s.token != "" {
		req.Header.Set("Authorization", "Bearer "+s.token)
	}
	return httpclient.Do(s.client, req, maxReplySize)
}
