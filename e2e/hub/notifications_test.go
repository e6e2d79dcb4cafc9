package hub_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// private is in everything that a prompt, a model or an API says in these tests.
const private = "sk-live-123"

// An inbox is what one service has been sent.
type inbox chan gjson.Result

// addServices sets the credentials of all three.
func (h *hub) addServices() (discord, slack, telegram inbox) {
	serve := func(path string) inbox {
		posts := make(inbox, 100)
		h.api.Handle("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			posts <- gjson.ParseBytes(body)
			io.WriteString(w, `{"ok":true}`)
		})
		return posts
	}
	h.Env["DISCORD_WEBHOOK_URL"], h.Env["SLACK_REPORT_URL"] = h.api.URL+"/api/webhooks/1/token", h.api.URL+"/services/T/B/token"
	h.Env["TELEGRAM_API_URL"], h.Env["TELEGRAM_BOT_TOKEN"], h.Env["TELEGRAM_CHAT_ID"] = h.api.URL, "token", "1"
	return serve("/api/webhooks/1/token"), serve("/services/T/B/token"), serve("/bottoken/sendMessage")
}

func (posts inbox) next(t *testing.T) gjson.Result {
	t.Helper()
	harness.Eventually(t, "a notification", func() bool { return len(posts) > 0 })
	post := <-posts
	if strings.Contains(post.Raw, private) {
		t.Errorf("a notification quotes the conversation: %s", post)
	}
	return post
}

// wantHeading checks all of Discord's next message, once the session is at rest.
func (h *hub) wantHeading(t *testing.T, discord inbox, id, heading string) {
	t.Helper()
	want := fmt.Sprintf("**%s**\nclaude in project\n%s/#/s/%s", heading, h.url, id)
	if got := discord.next(t).Get("content").Str; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	harness.Eventually(t, "the turn to rest", func() bool { return h.view(t, id).Get("state").Str != "running" })
}

func TestANotificationHasOnlyATitleThatTheUserTyped(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	discord, slack, telegram := h.addServices()
	h.api.Script("Use key", mockapi.Answer(mockapi.Bash("touch "+private)), mockapi.Say("Is "+private+" right?"))
	h.api.Script("Break", mockapi.Fail(400, "invalid_request_error", private+" is wrong"))
	h.api.Script("</conversation>", mockapi.Say(`{"name":"use-`+private+`"}`)) // claude's own request for a name
	id := h.start(t).create(t, "claude", "ask")
	want := func(heading string) { t.Helper(); h.wantHeading(t, discord, id, heading) }

	h.send(t, id, "Use key "+private+" to fix the deploy")
	want("🙋 Needs you")
	h.allow(t, id)
	want("🙋 Needs you")
	h.send(t, id, "Break")
	want("❌ Failed")
	h.send(t, id, "/rename By command")
	want("✅ Finished: By command")
	h.send(t, id, "/rename")
	want("✅ Finished")
	if title := h.view(t, id).Get("title").Str; title != "use-"+private {
		t.Errorf("the model did not name the session: %q", title)
	}

	p := h.open(t, id)
	p.Click(".more")
	p.WaitText("dialog", "To Discord, when")
	p.Type(".rename input", "By menu") // into a field that does not hold the model's title
	p.ClickText("button", "Rename")
	p.WaitText(".heading h1", "By menu")
	if h.process.Stop(); len(slack)+len(telegram) > 0 {
		t.Errorf("credentials alone sent %d to Slack and %d to Telegram", len(slack), len(telegram))
	}

	h.Env["HUB_NOTIFY"] = "slack"
	h.start(t).send(t, id, "Use key again")
	want("🙋 Needs you: By menu")
	p.WaitFor(".ask") // so the page, which was left open, has reconnected
	p.Click(".more")
	if menu := p.Texts("dialog")[0]; !strings.Contains(menu, "To Discord, Slack, when") {
		t.Errorf("after a restart the menu says %q", menu)
	}
}

func TestATitleFromElsewhereStaysOutOfNotifications(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	discord, _, _ := h.addServices()
	// As the first release stored a session. It did not record where a title came from.
	const stored = ".local/share/cloudcli/hub/sessions/stored/"
	h.Write(t, stored+"session.json", fmt.Sprintf(`{"format":1,"id":"stored","agent":"claude","dir":%q,"title":"Use key %s",`+
		`"model":"","mode":"ask","archived":false,"notify":true,"updated":"2026-11-01T10:00:00Z","outcome":"done"}`+"\n", h.Project, private))
	h.Write(t, stored+"events.jsonl", `{"format":1}`+"\n"+`{"kind":"user","id":"m","text":"Said before"}
{"kind":"ask","id":"a","ask":{"title":"Allow Edit?","tool":{"name":"Edit","action":"edit","subject":"/a.txt","input":"replace_all","diff":"@@ -1 +1 @@\n-old\n+new\n"},"options":[]}}
{"kind":"answered","id":"a","text":"Allow"}
`)
	h.MustRun(t, "claude", "-p", "At the desk, use key "+private)

	p := h.start(t).open(t, "")
	p.ClickText("button", "From a terminal")
	p.ClickText(".option", private)
	p.WaitText(".heading h1", private)
	p.say("Go on")
	h.wantHeading(t, discord, p.Eval(`location.hash.slice("#/s/".length)`).Str, "✅ Finished")

	p.Click(".back")
	p.ClickText(".row", "Use key "+private)
	p.WaitText(".user", "Said before")
	p.Click(".answered summary")
	for _, text := range []string{"/a.txt", "replace_all", "+new"} {
		p.WaitText(".answered .matter", text)
	}
	p.say("Go on")
	h.wantHeading(t, discord, "stored", "✅ Finished")
}

func TestNotificationsLinkToTheSession(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	discord, slack, telegram := h.addServices()
	h.Write(t, ".config/cloudcli/options", "HUB_NOTIFY=Slack, telegram\n")
	h.Write(t, "bin/tailscale", "#!/bin/sh\necho '"+`{"BackendState":"Running","Self":{"DNSName":"box.tail1.ts.net."},
		"TCP":{"9443":{"HTTPS":true}},"Web":{"box.tail1.ts.net:9443":{"Handlers":{"/":{"Proxy":"`+h.url+`"}}}}}`+"'\n")
	id := h.start(t).create(t, "claude", "ask")
	h.call(t, "PATCH", "sessions/"+id, object{"title": "<!channel>"})
	h.send(t, id, "Use key "+private)

	link := "https://box.tail1.ts.net:9443/#/s/" + id
	for _, text := range []string{discord.next(t).Get("content").Str, telegram.next(t).Get("text").Str} {
		if !strings.HasSuffix(text, "\nclaude in project\n"+link) {
			t.Errorf("got %q", text)
		}
	}
	var blocks []string
	for _, text := range slack.next(t).Get("blocks.#.text").Array() {
		blocks = append(blocks, text.Get("type").Str+" "+text.Get("text").Str)
	}
	if got := strings.Join(blocks, "\n"); got != "plain_text ✅ Finished: &lt;!channel&gt;\nplain_text claude in project\nmrkdwn <"+link+">" {
		t.Errorf("Slack got %s", got)
	}
}
