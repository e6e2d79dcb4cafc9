package httpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const secretPath = "/hooks/MARKED-SECRET"

// serve answers with handle, which is told the number of the request.
func serve(t *testing.T, handle func(n int32, w http.ResponseWriter, r *http.Request)) (string, *atomic.Int32) {
	t.Parallel()
	var hits atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(hits.Add(1), w, r) }))
	t.Cleanup(server.Close)
	return server.URL + secretPath, &hits
}

func get(t *testing.T, client *http.Client, url string) (Reply, error) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Do(client, req, 1<<10)
}

func TestWhatIsRetried(t *testing.T) {
	const hangUp = 0
	for _, tc := range []struct {
		method string
		first  int
		hits   int32
	}{
		{"POST", 429, 2}, {"POST", 500, 1}, {"POST", 503, 1}, {"POST", hangUp, 1},
		{"GET", 429, 2}, {"GET", 502, 2}, {"GET", hangUp, 2}, {"GET", 401, 1}, {"GET", 501, 1},
	} {
		t.Run(fmt.Sprint(tc.method, tc.first), func(t *testing.T) {
			url, hits := serve(t, func(n int32, w http.ResponseWriter, r *http.Request) {
				if body, _ := io.ReadAll(r.Body); r.Method == "POST" && string(body) != `"hi"` {
					t.Errorf("attempt %d has the body %q", n, body)
				}
				if n == 1 && tc.first == hangUp {
					panic(http.ErrAbortHandler)
				} else if n == 1 {
					w.WriteHeader(tc.first)
				}
			})
			var reply Reply
			if tc.method == "GET" {
				reply, _ = get(t, New(Options{}), url)
			} else {
				reply, _ = PostJSON(t.Context(), New(Options{}), url, "hi")
			}
			if hits.Load() != tc.hits || reply.OK() != (tc.hits == 2) {
				t.Errorf("%d requests ending in %d, want %d", hits.Load(), reply.Status, tc.hits)
			}
		})
	}
}

func TestPostIsRetriedWhenItNeverConnected(t *testing.T) {
	url, hits := serve(t, func(int32, http.ResponseWriter, *http.Request) {})
	var dials atomic.Int32
	base := &http.Client{Transport: &http.Transport{DialContext: func(_ context.Context, network, addr string) (net.Conn, error) {
		if dials.Add(1) == 1 {
			return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
		}
		return net.Dial(network, addr)
	}}}
	if reply, err := PostJSON(t.Context(), New(Options{Base: base}), url, 1); err != nil || !reply.OK() || hits.Load() != 1 {
		t.Errorf("status %d, error %v, %d requests", reply.Status, err, hits.Load())
	}
}

func TestTransientSeesTheBodyAndLeavesIt(t *testing.T) {
	url, hits := serve(t, func(n int32, w http.ResponseWriter, _ *http.Request) {
		http.Error(w, fmt.Sprint("reply ", n), http.StatusUnauthorized)
	})
	reply, err := get(t, New(Options{Transient: func(_ int, body []byte) bool { return string(body) == "reply 1\n" }}), url)
	if err != nil || string(reply.Body) != "reply 2\n" || hits.Load() != 2 {
		t.Errorf("body %q, error %v, %d requests", reply.Body, err, hits.Load())
	}
}

func TestAWaitPastTheDeadlineReturnsTheRefusal(t *testing.T) {
	for name, tc := range map[string]struct{ header, body string }{
		"seconds":  {header: "3600"},
		"fraction": {header: "3600.5"},
		"huge":     {header: "1e300"},
		"date":     {header: time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)},
		"discord":  {body: `{"retry_after":99.5}`},
		"telegram": {body: `{"parameters":{"retry_after":99}}`},
	} {
		t.Run(name, func(t *testing.T) {
			url, hits := serve(t, func(_ int32, w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", tc.header)
				http.Error(w, tc.body, http.StatusTooManyRequests)
			})
			if reply, err := PostJSON(t.Context(), New(Options{}), url, 1); err != nil || reply.Status != 429 || hits.Load() != 1 {
				t.Errorf("status %d, error %v, %d requests", reply.Status, err, hits.Load())
			}
		})
	}
}

func TestRedirectsAreNotFollowedEvenWithABaseClient(t *testing.T) {
	url, hits := serve(t, func(_ int32, w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	})
	_, err := PostJSON(t.Context(), New(Options{Base: &http.Client{}}), url, 1)
	if err == nil || !strings.Contains(err.Error(), "redirect") || hits.Load() != 1 {
		t.Errorf("error %v after %d requests", err, hits.Load())
	}
}

func TestTimeout(t *testing.T) {
	url, _ := serve(t, func(_ int32, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	if _, err := get(t, New(Options{Timeout: 50 * time.Millisecond}), url); !errors.Is(err, ErrTimeout) {
		t.Errorf("error %v, want a time-out", err)
	}
}

func TestReplyPastTheLimit(t *testing.T) {
	url, _ := serve(t, func(_ int32, w http.ResponseWriter, _ *http.Request) { w.Write(make([]byte, 1025)) })
	if _, err := get(t, New(Options{}), url); err == nil || !strings.Contains(err.Error(), "1 KiB") {
		t.Errorf("error %v, want the limit", err)
	}
}

func TestTheURLStaysSecret(t *testing.T) {
	url, _ := serve(t, func(n int32, w http.ResponseWriter, r *http.Request) {
		switch n {
		case 1:
			http.Error(w, "Cannot POST "+r.URL.Path, http.StatusNotFound)
		case 2:
			panic(http.ErrAbortHandler)
		default:
			w.Header().Set("Location", "http://["+r.URL.Path)
			w.WriteHeader(http.StatusFound)
		}
	})
	for _, target := range []string{url, url, url, "ftp://host" + secretPath, "http://a b" + secretPath} {
		reply, err := PostJSON(t.Context(), New(Options{}), target, 1)
		if shown := fmt.Sprint(string(reply.Body), err); reply.OK() || strings.Contains(shown, "MARKED") {
			t.Errorf("status %d: %s", reply.Status, shown)
		}
	}
}
