package harness

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"
)

// A Chat is a websocket to CloudCLI, as a browser tab holds one, and one session.
type Chat struct {
	Session string
	Options map[string]any // sent with each message; change them freely

	t      testing.TB
	conn   *websocket.Conn
	mu     sync.Mutex
	frames []gjson.Result
	next   int // the first frame that Wait has not passed
	closed error
}

// Chat connects to a new session in the home's Project.
func (s *Server) Chat(t testing.TB) *Chat {
	t.Helper()
	return s.ChatIn(t, s.NewSession(t, s.Home.Project))
}

// ChatIn connects to a session that exists. It does not subscribe.
func (s *Server) ChatIn(t testing.TB, session string) *Chat {
	t.Helper()
	conn, _, err := websocket.Dial(context.Background(), s.URL+"/ws?token="+s.Token, &websocket.DialOptions{HTTPClient: client})
	must(t, err)
	conn.SetReadLimit(-1)
	c := &Chat{Session: session, t: t, conn: conn, Options: map[string]any{
		"model":          "sonnet",
		"permissionMode": "default",
		"toolsSettings":  chatTools(),
	}}
	t.Cleanup(c.Close)
	go c.read()
	return c
}

// chatTools are a Chat's at first. bypassPermissions does not work as root.
func chatTools() map[string]any {
	return map[string]any{"allowedTools": []string{"Bash", "Write", "Edit", "Monitor"}, "disallowedTools": []string{}}
}

// SaveTools gives Settings a Chat's tool lists until t ends. Otherwise its page has a row that says they differ.
func (s *Server) SaveTools(t testing.TB) {
	t.Helper()
	save := func(tools any) {
		s.call(t, "PATCH", "/api/user/preferences", map[string]any{"claudePermissions": tools})
	}
	save(chatTools())
	t.Cleanup(func() {
		if !s.Exited() {
			save(map[string]any{})
		}
	})
}

func (c *Chat) read() {
	for {
		_, data, err := c.conn.Read(context.Background())
		c.mu.Lock()
		if c.closed = err; err == nil {
			c.frames = append(c.frames, gjson.ParseBytes(data))
		}
		c.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// Close drops the connection, as closing the tab does.
func (c *Chat) Close() { c.conn.CloseNow() }

// SendFrame sends a frame of any type, with the session's id and the given fields.
func (c *Chat) SendFrame(frameType string, fields map[string]any) {
	c.t.Helper()
	frame := map[string]any{"type": frameType, "sessionId": c.Session}
	maps.Copy(frame, fields)
	must(c.t, wsjson.Write(context.Background(), c.conn, frame))
}

// Send sends a message.
func (c *Chat) Send(content string) {
	c.t.Helper()
	c.SendFrame("chat.send", map[string]any{"content": content, "options": c.Options})
}

// Abort presses Stop.
func (c *Chat) Abort() { c.t.Helper(); c.SendFrame("chat.abort", nil) }

// Subscribe asks for the session's frames after lastSeq.
func (c *Chat) Subscribe(lastSeq int) {
	c.t.Helper()
	c.SendFrame("chat.subscribe", map[string]any{"sessions": []any{map[string]any{"sessionId": c.Session, "lastSeq": lastSeq}}})
}

// Turn sends a message and returns the frames up to and including "complete".
func (c *Chat) Turn(content string) []gjson.Result {
	c.t.Helper()
	first := c.next
	c.Send(content)
	c.WaitKind("complete")
	return c.Frames()[first:c.next]
}

// Frames is every frame received so far.
func (c *Chat) Frames() []gjson.Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.frames)
}

// WaitKind is Wait for the next frame of a kind.
func (c *Chat) WaitKind(kind string) gjson.Result {
	c.t.Helper()
	return c.Wait("a frame of kind "+kind, func(frame gjson.Result) bool { return frame.Get("kind").Str == kind })
}

// WaitText is Wait for the next text frame that contains text.
func (c *Chat) WaitText(text string) gjson.Result {
	c.t.Helper()
	return c.Wait("the text "+text, func(frame gjson.Result) bool {
		return frame.Get("kind").Str == "text" && strings.Contains(frame.Get("content").Str, text)
	})
}

// Wait returns the next frame that matches. Each wait goes on after the frame that the last one returned.
func (c *Chat) Wait(what string, match func(frame gjson.Result) bool) gjson.Result {
	c.t.Helper()
	var (
		frames []gjson.Result
		closed error
		at     int
	)
	poll(Patience, func() bool {
		c.mu.Lock()
		frames, closed = c.frames[c.next:], c.closed
		c.mu.Unlock()
		at = slices.IndexFunc(frames, match)
		return at >= 0 || closed != nil
	})
	if at < 0 {
		var got strings.Builder
		for _, frame := range frames {
			fmt.Fprintf(&got, "\n%.400s", frame.Raw)
		}
		c.t.Fatalf("waited in vain for %s (socket error: %v), and got:%s", what, closed, &got)
	}
	c.next += at + 1
	return frames[at]
}
