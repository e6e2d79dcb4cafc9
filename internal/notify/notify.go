// Package notify sends one short notice to Slack, Discord or Telegram. Start
// with [Slack], [Discord] or [Telegram], and [Send]. Only what certainly
// did not post is retried, and no error holds a URL or a token.
package notify

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// Longer text is cut, so that a notice fits every service even once escaped.
const (
	maxTitleChars = 120
	maxTextChars  = 500
	maxLinkChars  = 500
)

// A Notice is plain text: no service is given markup from it.
type Notice struct {
	Title string
	Text  string // optional
	Link  string // optional
}

// A Notifier sends notices to one place.
type Notifier interface {
	// Name is the service's, such as "Slack".
	Name() string
	// Send returns once the service has accepted n, within 30 seconds.
	Send(ctx context.Context, n Notice) error
}

// Send sends n through all the notifiers at once, and joins their errors.
func Send(ctx context.Context, n Notice, notifiers ...Notifier) error {
	errs := make([]error, len(notifiers))
	var wg sync.WaitGroup
	for i, notifier := range notifiers {
		wg.Go(func() { errs[i] = notifier.Send(ctx, n) })
	}
	wg.Wait()
	return errors.Join(errs...)
}

func (n Notice) fitted() Notice {
	if len(n.Link) > maxLinkChars {
		n.Link = "" // half a link leads nowhere
	}
	return Notice{cut(strings.Join(strings.Fields(n.Title), " "), maxTitleChars), cut(strings.TrimSpace(n.Text), maxTextChars), n.Link}
}

func cut(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func joinLines(lines ...string) string {
	return strings.Join(strings.FieldsFunc(strings.Join(lines, "\n"), func(r rune) bool { return r == '\n' }), "\n")
}

func setting(s *settings.Settings, key string) string { return strings.TrimSpace(s.Get(key)) }
