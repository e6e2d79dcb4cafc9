package notify

import (
	"context"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/slackreport"
)

// Slack posts to SLACK_REPORT_URL. It is nil when that is not set.
func Slack(s *settings.Settings) Notifier {
	if url := setting(s, "SLACK_REPORT_URL"); url != "" {
		return slack{slackreport.Webhook{URL: url}}
	}
	return nil
}

type slack struct{ webhook slackreport.Webhook }

func (slack) Name() string { return "Slack" }

func (s slack) Send(ctx context.Context, n Notice) error {
	n = n.fitted()
	return s.webhook.Send(ctx, slackreport.Payload{Title: n.Title, Message: n.Text, Link: n.Link})
}
