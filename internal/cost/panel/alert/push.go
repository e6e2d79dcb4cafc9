package alert

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/notify"
)

// PushVariable is the environment variable in which the hook hands its lines to [Push].
const PushVariable = "CLOUDCLI_PANEL_PUSH"

// notifiers are the services that the user has turned on. The error names those that lack their credentials.
func notifiers(s *settings.Settings, o options.Options) (ready []notify.Notifier, err error) {
	for _, service := range []struct {
		isOn     bool
		notifier notify.Notifier
		needs    string
	}{
		{o.Telegram, notify.Telegram(s), "TELEGRAM_BOT_TOKEN and TELEGRAM_CHAT_ID"},
		{o.Slack, notify.Slack(s), "SLACK_REPORT_URL"},
		{o.Discord, notify.Discord(s), "DISCORD_WEBHOOK_URL"},
	} {
		if service.isOn && service.notifier == nil {
			err = errors.Join(err, fmt.Errorf("set %s", service.needs))
		} else if service.isOn {
			ready = append(ready, service.notifier)
		}
	}
	return ready, err
}

// Push sends alert lines to the user's phone. It runs in a process of its own,
// which nobody watches, so a failure is kept for the next alert to tell.
func Push(ctx context.Context, s *settings.Settings, lines string) error {
	ready, _ := notifiers(s, options.Read(s))
	title, rest, _ := strings.Cut(lines, "\n")
	err := notify.Send(ctx, notify.Notice{Title: title, Text: rest}, ready...)
	if err != nil {
		return errors.Join(err, renameio.WriteFile(state.For(s).PushFailure(), []byte(err.Error()), 0o600))
	}
	return nil
}

// takePushFailure gives the failure to one caller only.
func takePushFailure(dir state.Dir) string {
	text, err := os.ReadFile(dir.PushFailure())
	if err != nil || os.Remove(dir.PushFailure()) != nil {
		return ""
	}
	return string(text)
}
