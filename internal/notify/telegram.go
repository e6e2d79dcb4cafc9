package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// Telegram sends as TELEGRAM_BOT_TOKEN to TELEGRAM_CHAT_ID. It is nil when
// neither is set; with only one of them, each send says which is missing.
func Telegram(s *settings.Settings) Notifier {
	t := telegram{
		api:   strings.TrimRight(cmp.Or(setting(s, "TELEGRAM_API_URL"), "https://api.telegram.org"), "/"),
		token: setting(s, "TELEGRAM_BOT_TOKEN"),
		chat:  setting(s, "TELEGRAM_CHAT_ID"),
	}
	if t.token == "" && t.chat == "" {
		return nil
	}
	return t
}

type telegram struct{ api, token, chat string }

func (telegram) Name() string { return "Telegram" }

func (t telegram) Send(ctx context.Context, n Notice) error {
	if t.token == "" {
		return errors.New("post to Telegram: set TELEGRAM_BOT_TOKEN as well as TELEGRAM_CHAT_ID")
	}
	if t.chat == "" {
		return errors.New("post to Telegram: set TELEGRAM_CHAT_ID as well as TELEGRAM_BOT_TOKEN")
	}
	n = n.fitted()
	// With no parse_mode, the text is literal.
	reply, err := httpclient.PostJSON(ctx, httpclient.New(httpclient.Options{}), t.api+"/bot"+url.PathEscape(t.token)+"/sendMessage", map[string]any{
		"chat_id":              t.chat,
		"text":                 joinLines(n.Title, n.Text, n.Link),
		"link_preview_options": map[string]bool{"is_disabled": true},
	})
	if err != nil {
		return fmt.Errorf("post to Telegram: %w", err)
	}
	if !reply.OK() || !gjson.GetBytes(reply.Body, "ok").Bool() {
		return refusal("Telegram", reply, "description")
	}
	return nil
}
