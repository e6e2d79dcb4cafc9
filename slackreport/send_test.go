package slackreport

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestSend(t *testing.T) {
	const silence, hangUp = 0, 1
	for _, tc := range []struct {
		status      int
		body, wants string
		posts       int32
	}{
		{200, `{"ok":true}`, "", 1},
		{200, "ok\n", "", 1},
		{200, `{"ok":false,"error":"invalid_workflow_input"}`, "invalid_workflow_input", 1},
		{200, `<html>sign in</html>`, "sign in", 1},
		{204, "", "the reply was empty", 1},
		{410, "channel_is_archived", "channel_is_archived", 1},
		{404, "no /services/T/MARKED-SECRET here", "HTTP 404", 1},
		{500, `{"ok":true}`, "HTTP 500", 1},
		{302, "ok", "redirect", 1},
		{429, "rate_limited", "", 2},
		{silence, "", "may have arrived", 1},
		{hangUp, "", "may have arrived", 1},
	} {
		t.Run(fmt.Sprint(tc.status, tc.wants), func(t *testing.T) {
			t.Parallel()
			var posts atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				io.Copy(io.Discard, r.Body)
				switch {
				case posts.Add(1) > 1:
					io.WriteString(w, "ok")
				case tc.status == silence:
					<-r.Context().Done()
				case tc.status == hangUp:
					panic(http.ErrAbortHandler)
				default:
					w.Header().Set("Location", "/next")
					w.WriteHeader(tc.status)
					io.WriteString(w, tc.body)
				}
			}))
			defer server.Close()
			webhook := Webhook{URL: server.URL + "/services/T/MARKED-SECRET"}
			if tc.status == silence {
				webhook.Client = &http.Client{Timeout: 300 * time.Millisecond}
			}
			err := webhook.Send(t.Context(), Payload{Title: "a", Message: "b"})
			if text := fmt.Sprint(err); (err == nil) != (tc.wants == "") || !strings.Contains(text, tc.wants) || strings.Contains(text, "MARKED") {
				t.Errorf("error %v, want %q and no secret", err, tc.wants)
			}
			if posts.Load() > tc.posts {
				t.Errorf("posted %d times", posts.Load())
			}
		})
	}
}

func TestAnIncomingWebhookKeepsTextAsText(t *testing.T) {
	webhook := Webhook{URL: "https://hooks.test/services/T/B/x"}
	body, _ := json.Marshal(webhook.Body(Payload{Title: "<!channel>", Message: "<https://x.test|a> & *b*", Summary: "- one\n- two", Repo: "kit"}))
	for path, want := range map[string]string{
		"text":                     "&lt;!channel&gt;: &lt;https://x.test|a&gt; &amp; *b*",
		"blocks.#.type":            `["header","section","section","context"]`,
		"blocks.#.text.type":       `["plain_text","plain_text","plain_text"]`,
		"blocks.2.text.text":       "• one\n• two",
		"blocks.3.elements.0.text": "kit",
		"unfurl_links":             "false",
	} {
		if got := gjson.GetBytes(body, path).String(); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	body, _ = json.Marshal(webhook.Body(Payload{Title: strings.Repeat("&", 40), Message: "b"}))
	if got := gjson.GetBytes(body, "blocks.#.type").Raw; got != `["section","section"]` {
		t.Errorf("a title too long for a header, with no summary, gives the blocks %s", got)
	}
}

func TestALinkCanBeTapped(t *testing.T) {
	for _, c := range []struct{ kind, summary, link, path, want string }{
		{"services", "", "https://x.test/#/s/1", "blocks.2.text.[type,verbatim]", `["mrkdwn",true]`},
		{"services", "", "https://x.test/?a&b|c><!here", "blocks.2.text.text", "<https://x.test/?a&amp;b%7Cc&gt;&lt;!here>"},
		{"services", "", "!channel", "blocks.2.text.type", "plain_text"},
		{"triggers", "", "https://x.test/?a&b", "summary", "https://x.test/?a&b"},
		{"triggers", "- one", "https://x.test/", "summary", "- one\nhttps://x.test/"},
		{"triggers", "", "https://x.test/", "@keys", `["title","message","summary","repo","branch"]`},
	} {
		webhook := Webhook{URL: "https://hooks.test/" + c.kind + "/T/B/x"}
		body, _ := json.Marshal(webhook.Body(Payload{Title: "a", Message: "b", Summary: c.summary, Link: c.link}))
		if got := gjson.GetBytes(body, c.path).String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
