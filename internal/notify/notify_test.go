package notify

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// sendToAll sends n to all three services, played by one server, and returns the bodies by request URI.
func sendToAll(t *testing.T, n Notice, answer http.HandlerFunc) (map[string]string, error) {
	var mu sync.Mutex
	posts := map[string]string{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		posts[r.RequestURI] = string(body)
		mu.Unlock()
		answer(w, r)
	}))
	defer server.Close()
	s := settings.FromEnviron([]string{
		"DISCORD_WEBHOOK_URL=" + server.URL + "/api/webhooks/1/MARKED-SECRET?thread_id=7",
		"SLACK_REPORT_URL=" + server.URL + "/triggers/T/1/MARKED-SECRET",
		"TELEGRAM_API_URL=" + server.URL, "TELEGRAM_BOT_TOKEN=12:MARKED-SECRET", "TELEGRAM_CHAT_ID=-100",
	})
	err := Send(t.Context(), n, Discord(s), Slack(s), Telegram(s))
	return posts, err
}

const (
	discordURI  = "/api/webhooks/1/MARKED-SECRET?thread_id=7&wait=true"
	slackURI    = "/triggers/T/1/MARKED-SECRET"
	telegramURI = "/bot12:MARKED-SECRET/sendMessage"
)

func accept(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, `{"ok":true}`) }

func TestEachServiceGetsPlainText(t *testing.T) {
	posts, err := sendToAll(t, Notice{"Needs *you*", "@everyone [a](b)", "https://hub.test/s_1"}, accept)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []struct{ uri, field, value string }{
		{discordURI, "content", "**Needs \\*you\\***\n@everyone \\[a\\](b)\nhttps://hub.test/s_1"},
		{discordURI, "allowed_mentions", `{"parse":[]}`},
		{slackURI, "title", "Needs *you*"},
		{slackURI, "summary", "https://hub.test/s_1"},
		{slackURI, "repo", "n/a"},
		{telegramURI, "text", "Needs *you*\n@everyone [a](b)\nhttps://hub.test/s_1"},
		{telegramURI, "chat_id", "-100"},
		{telegramURI, "parse_mode", ""},
	} {
		if got := gjson.Get(posts[want.uri], want.field).String(); got != want.value {
			t.Errorf("%s: %s is %q, want %q", want.uri, want.field, got, want.value)
		}
	}
}

func TestALongNoticeFitsDiscord(t *testing.T) {
	for _, char := range []string{"*", "🚀"} {
		long := strings.Repeat(char, 9000)
		posts, err := sendToAll(t, Notice{long, long, strings.Repeat("x", maxLinkChars)}, accept)
		if size := len(utf16.Encode([]rune(gjson.Get(posts[discordURI], "content").Str))); err != nil || size == 0 || size > 2000 {
			t.Errorf("%d characters, error %v", size, err)
		}
	}
}

func TestRefusalsGiveTheReasonAndNoSecret(t *testing.T) {
	_, err := sendToAll(t, Notice{Title: "x"}, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, `{"message":"Unknown Webhook `+r.URL.Path+`","error":"trigger_not_found","description":"no bot 12:MARKED-SECRET"}`, http.StatusNotFound)
	})
	for _, want := range []string{"Unknown Webhook", "trigger_not_found", "no bot"} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "MARKED") {
			t.Errorf("error %v, want %q and no secret", err, want)
		}
	}
}

func TestSetUp(t *testing.T) {
	if s := settings.FromEnviron([]string{"DISCORD_WEBHOOK_URL= "}); Discord(s) != nil || Slack(s) != nil || Telegram(s) != nil {
		t.Error("blank settings gave a notifier")
	}
	err := Telegram(settings.FromEnviron([]string{"TELEGRAM_BOT_TOKEN=x"})).Send(t.Context(), Notice{Title: "x"})
	if err == nil || !strings.Contains(err.Error(), "set TELEGRAM_CHAT_ID") {
		t.Errorf("error %v, want the missing setting", err)
	}
}
