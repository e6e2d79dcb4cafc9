package notify

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// Discord posts to DISCORD_WEBHOOK_URL, and pings nobody. It is nil when that is not set.
func Discord(s *settings.Settings) Notifier {
	if url := setting(s, "DISCORD_WEBHOOK_URL"); url != "" {
		return discord{url}
	}
	return nil
}

type discord struct{ url string }

func (discord) Name() string { return "Discord" }

func (d discord) Send(ctx context.Context, n Notice) error {
	target, err := httpclient.ParseURL(d.url)
	if err != nil {
		return fmt.Errorf("DISCORD_WEBHOOK_URL: %w", err)
	}
	// Without this, Discord gives no error for a message that it fails to save.
	query := target.Query()
	query.Set("wait", "true")
	target.RawQuery = query.Encode()

	const suppressPreviews = 4
	n = n.fitted()
	reply, err := httpclient.PostJSON(ctx, httpclient.New(httpclient.Options{}), target.String(), map[string]any{
		"content":          joinLines("**"+escapeMarkdown(n.Title)+"**", escapeMarkdown(n.Text), n.Link),
		"allowed_mentions": map[string]any{"parse": []string{}},
		"flags":            suppressPreviews,
	})
	if err != nil {
		return fmt.Errorf("post to Discord: %w", err)
	}
	if !reply.OK() {
		return refusal("Discord", reply, "message")
	}
	return nil
}

func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\*_~`|<>[]#", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// refusal quotes the reply's field that gives the reason, or else its start.
func refusal(service string, reply httpclient.Reply, field string) error {
	reason := cmp.Or(gjson.GetBytes(reply.Body, field).String(), string(reply.Body), "the reply was empty")
	return fmt.Errorf("post to %s: not accepted (HTTP %d): %s", service, reply.Status, httpclient.Excerpt(reason))
}
