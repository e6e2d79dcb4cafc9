package web

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/markdown"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/pairing"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/sessions"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
)

// A fixture is a paired server with the session "s".
type fixture struct {
	*Server
	session *sessions.Session
	secret  string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T, script func(context.Context, agent.Process) error) fixture {
	files, err := store.Open(t.TempDir())
	must(t, err)
	manager := sessions.New(sessions.Options{
		Store: files, Agents: []agent.Agent{(&agenttest.Driver{Script: script}).Agent()}, DefaultMode: agent.ModeAsk,
		Log: slog.New(slog.DiscardHandler), Notify: func(sessions.View, sessions.News) {},
	})
	t.Cleanup(func() { manager.Close(); files.Close() })
	f := fixture{Server: &Server{Sessions: manager, Keys: &pairing.Keys{Dir: files.Dir}, Health: Health{Build: "b"}}}
	f.IsOwnName = func(host string) bool { return host == "hub.example.com" || host == "node.tail1.ts.net" }
	code, err := f.Keys.NewCode(time.Now())
	must(t, err)
	f.secret, _ = f.Keys.Redeem(code.Code, time.Now())
	f.session, err = manager.Create(sessions.Draft{ID: "s", Agent: "fake", Dir: t.TempDir()})
	must(t, err)
	return f
}

// request is from a paired browser, but for the headers given in pairs.
func (f fixture) request(route string, body io.Reader, headers ...string) *http.Request {
	method, path, _ := strings.Cut(route, " ")
	r := httptest.NewRequest(method, "http://127.0.0.1:4319"+path, body)
	r.Header.Set("Authorization", "Bearer "+f.secret)
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	return r
}

func (f fixture) do(route string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	f.Handler().ServeHTTP(w, f.request(route, body, headers...))
	return w
}

var dataRoutes = []string{
	"GET /api/setup", "GET /api/quota", "GET /api/repos", "GET /api/saved", "GET /api/stream", "GET /api/sessions", "POST /api/sessions",
	"PATCH /api/sessions/s", "DELETE /api/sessions/s", "GET /api/sessions/s/events", "GET /api/sessions/s/catalog",
	"POST /api/sessions/s/messages", "POST /api/sessions/s/answers", "POST /api/sessions/s/stop",
	"POST /api/sessions/s/files", "GET /api/sessions/s/files/a",
}

func TestAllDataNeedsTheSecret(t *testing.T) {
	f := newFixture(t, nil)
	for _, route := range dataRoutes {
		for _, offered := range []string{"", "Bearer ", "Bearer wrong", f.secret} {
			if w := f.do(route+"?secret="+f.secret, nil, "Authorization", offered, "Cookie", "secret="+f.secret); w.Code != 401 {
				t.Errorf("%s with %q: %d", route, offered, w.Code)
			}
		}
	}
	for _, route := range []string{"GET /", "GET /app.js", "GET /manifest.json", "GET /healthz"} {
		w := f.do(route, nil, "Authorization", "")
		if policy := w.Header().Get("Content-Security-Policy"); w.Code != 200 || !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: %d, with the policy %q", route, w.Code, policy)
		}
	}
}

func TestOtherHostsAndOriginsAreRefusedEverywhere(t *testing.T) {
	f := newFixture(t, nil)
	for _, headers := range [][]string{
		{"Host", "rebound.example:4319", "Origin", "http://rebound.example:4319"},
		{"Host", "127.0.0.1.example"}, {"Host", "node.ts.net.example"}, {"Host", "other.tail1.ts.net"}, {"Host", ""},
		{"Origin", "https://other.example"}, {"Origin", "http://127.0.0.1:3001"}, {"Origin", "null"},
		{"Host", "node.tail1.ts.net", "Tailscale-Funnel-Request", "?1"},
	} {
		for _, route := range append([]string{"GET /", "GET /healthz", "POST /api/pair"}, dataRoutes...) {
			if w := f.do(route, nil, headers...); w.Code != 403 {
				t.Errorf("%s with %q: %d", route, headers, w.Code)
			}
		}
	}
	for _, host := range []string{"localhost:8000", "[::1]:4319", "node.tail1.ts.net:9443", "Hub.Example.com"} {
		if w := f.do("GET /api/sessions", nil, "Host", host, "Origin", "https://"+host); w.Code != 200 {
			t.Errorf("%s: %d", host, w.Code)
		}
	}
	if f.do("GET /", nil, "Sec-Fetch-Site", "cross-site").Code != 200 || f.do("GET /healthz", nil, "Sec-Fetch-Site", "same-site").Code != 403 {
		t.Error("another site should be able to link to the page, and no more")
	}
}

func TestUploadsAreBoundedAndInert(t *testing.T) {
	f := newFixture(t, nil)
	name := gjson.Get(f.do("POST /api/sessions/s/files?name=a.html", strings.NewReader("<script>")).Body.String(), "name").Str
	w := f.do("GET /api/sessions/s/files/"+name, nil)
	if h := w.Header(); w.Body.String() != "<script>" || h.Get("Content-Type") != "application/octet-stream" ||
		h.Get("Content-Disposition") != "attachment" || h.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("served %q with %v", w.Body, h)
	}
	huge := strings.Repeat("x", maxUpload+1)
	for _, body := range []io.Reader{strings.NewReader(huge), io.MultiReader(strings.NewReader(huge))} { // with and without a length
		if w := f.do("POST /api/sessions/s/files?name=b", body); w.Code != 413 || !strings.Contains(w.Body.String(), "25 MiB") {
			t.Errorf("%d %s", w.Code, w.Body)
		}
	}
}

func TestReconnectingAnywhereLosesAndDoublesNothing(t *testing.T) {
	pieces := []string{"# Ti", "tle\n\nSome **bo", "ld** text.\n\n", "```\ncode\n", "\nmore\n```\n", "\nEnd."}
	for dropAt := range pieces {
		log := newFixture(t, nil).session.Log
		client := &follower{log: log}
		var settled, tail string
		for i, piece := range pieces {
			must(t, log.Append(agent.Event{Kind: agent.Text, Text: piece}, agent.Event{Kind: agent.User, ID: "steer"}))
			if i == dropAt {
				client = &follower{log: log, cursor: client.cursor}
			}
			b, _, err := client.next()
			if must(t, err); len(b.Items) != 2 || b.Items[0].At != store.Beginning {
				t.Fatalf("piece %d came as %+v", i, b.Items)
			}
			if !b.Items[0].Extends {
				settled = ""
			}
			settled, tail = settled+b.Items[0].HTML, b.Items[0].Tail
		}
		if want := markdown.HTML([]byte(strings.Join(pieces, ""))); settled+tail != want {
			t.Errorf("dropped at %d:\n%s", dropAt, settled+tail)
		}
	}
}

func TestAClientFarBehindGetsTheLastPage(t *testing.T) {
	log := newFixture(t, nil).session.Log
	client := &follower{log: log, cursor: store.Beginning}
	must(t, log.Append(slices.Repeat([]agent.Event{{Kind: agent.Notice, Text: strings.Repeat("x", 1000)}}, 2000)...))
	b, more, err := client.next()
	if must(t, err); more || !b.Fresh || !b.Earlier {
		t.Errorf("got %d items from %d; more = %v", len(b.Items), b.Start, more)
	}
}

// A pipeClient takes the stream only as fast as the test reads it.
type pipeClient struct {
	*httptest.ResponseRecorder
	pipe *io.PipeWriter
}

func (c pipeClient) Write(p []byte) (int, error)    { return c.pipe.Write(p) }
func (pipeClient) SetWriteDeadline(time.Time) error { return nil }

func (f fixture) listen(t *testing.T) *json.Decoder {
	reader, writer := io.Pipe()
	t.Cleanup(func() { reader.Close() })
	go func() {
		defer writer.Close()
		r := f.request("GET /api/stream?session=s", nil).WithContext(t.Context())
		f.Handler().ServeHTTP(pipeClient{httptest.NewRecorder(), writer}, r)
	}()
	stream := json.NewDecoder(reader)
	must(t, stream.Decode(new(update)))
	return stream
}

func TestAStalledClientHoldsUpNobodyAndCatchesUp(t *testing.T) {
	const notices = 1000
	f := newFixture(t, func(_ context.Context, process agent.Process) error {
		agenttest.Take(process)
		for range notices {
			process.Emit(agent.Event{Kind: agent.Notice, Text: strings.Repeat("x", 500)})
		}
		return agenttest.Finish(process, "done")
	})
	stalled, lively := f.listen(t), f.listen(t)
	must(t, f.session.Send(t.Context(), sessions.Message{ID: "m", Text: "go"}))
	for _, stream := range []*json.Decoder{lively, stalled} {
		counts := map[agent.Kind]int{}
		for counts[agent.End] == 0 {
			next := update{Transcript: &batch{}}
			must(t, stream.Decode(&next))
			for _, item := range next.Transcript.Items {
				counts[item.Kind]++
			}
		}
		if counts[agent.Notice] != notices {
			t.Errorf("got %v", counts)
		}
	}
}

func TestRotationEndsAnOpenStream(t *testing.T) {
	f := newFixture(t, nil)
	stream := f.listen(t)
	must(t, f.Keys.Rotate())
	must(t, f.session.Apply(sessions.Change{Title: new("a private name")}))
	var next update
	if err := stream.Decode(&next); err != io.EOF {
		t.Errorf("the stream went on with %+v, %v", next, err)
	}
}
