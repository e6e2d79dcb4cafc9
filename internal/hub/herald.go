package hub

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/sessions"
	"github.com/cloudcli-kit/cloudcli-kit/internal/notify"
)

// A herald sends notifications. They name the session and link to it, and hold nothing of its transcript.
type herald struct {
	config  Config
	log     *slog.Logger
	sending sync.WaitGroup
}

var headings = map[sessions.News]string{
	sessions.Finished: "✅ Finished", sessions.Failed: "❌ Failed", sessions.NeedsYou: "🙋 Needs you",
}

func (h *herald) announce(session sessions.View, news sessions.News) {
	if len(h.config.notifiers) == 0 {
		return
	}
	h.sending.Go(func() {
		ctx := context.Background() // each notifier has its own deadline
		notice := notify.Notice{
			Title: headings[news],
			Text:  session.Agent + " in " + filepath.Base(session.Dir),
			Link:  h.config.PublicURL(ctx) + "/#/s/" + session.ID,
		}
		if session.Named { // any other title comes from a prompt, which can hold a key
			notice.Title += ": " + session.Title
		}
		if err := notify.Send(ctx, notice, h.config.notifiers...); err != nil {
			h.log.Warn("send a notification", "error", err)
		}
	})
}
