package alert

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// Part of the history would set the limits too low.
var errNotReady = errors.New("the ledger is not ready")

func readHistory(ctx context.Context, s *settings.Settings, sessionID string, now time.Time) (usage.History, error) {
	reader, err := spend.Open(s)
	if err != nil {
		return nil, err
	}
	read, err := reader.Read(ctx, ledger.Query{Since: usage.DaysAgo(now, usage.ForecastDays), Session: sessionID})
	if err != nil {
		return nil, err
	}
	if read.Incomplete {
		return nil, errNotReady
	}
	return read.History, nil
}

// findings are the alerts that hold for a session at one time, said yet or not.
type findings struct {
	At      time.Time
	Session string // its name for a push, which does not arrive beside it
	Alerts  []finding
}

type finding struct {
	Line    string
	Key     string // the same for as long as it is the same news
	Quieter string // the key of an alert that would be old news after this one
}

func find(o options.Options, history usage.History, sessionID string, now time.Time) findings {
	found := findings{At: now}
	for _, alert := range history.Alerts(now, sessionID, o.MinSessionUSD) {
		subject, quieter := sessionID, usage.CostlySession
		if alert.Rule == usage.RunawayDay || alert.Rule == usage.BadDayAhead {
			subject, quieter = now.Format(time.DateOnly), usage.BadDayAhead
		}
		found.Alerts = append(found.Alerts, finding{describe(alert, history, now), string(alert.Rule) + "-" + subject, string(quieter) + "-" + subject})
	}
	session, _ := history.Session(sessionID)
	if session.Directory != "" {
		found.Session = terminal.Clean("Session " + sessionID + " in " + filepath.Base(session.Directory))
	}
	if latest, compaction := session.LastReply(); o.RestartTokens > 0 && latest.Context >= o.RestartTokens && compaction == nil {
		found.Alerts = append(found.Alerts, finding{
			Line: fmt.Sprintf("🔴 RESTART: %s so far, and each reply sends %s of context again. /clear or /compact",
				humanize.USD(session.Summary().USD), humanize.Tokens(latest.Context)),
			Key: fmt.Sprintf("restart-%s-%d", sessionID, len(session.Compactions)),
		})
	}
	return found
}

// claim gives the lines that no process has had yet.
func (f findings) claim(dir state.Dir) (lines []string) {
	for _, alert := range f.Alerts {
		if !dir.Claim(alert.Key) {
			continue
		}
		if alert.Quieter != "" {
			dir.Claim(alert.Quieter)
		}
		lines = append(lines, alert.Line)
	}
	return lines
}

// describe puts severity and money first, as a phone cuts the line.
func describe(alert usage.Alert, history usage.History, now time.Time) string {
	usd, against := humanize.USD(alert.USD), humanize.USD(alert.Against)
	switch alert.Rule {
	case usage.RunawayDay:
		limits := history.DayLimits(now)
		return fmt.Sprintf("🟥 DAILY SPEND: %s today, past your %s limit (mean %s, %d days)", usd, against, humanize.USD(limits.Mean), len(limits.Sample))
	case usage.BadDayAhead:
		return fmt.Sprintf("🟠 BAD DAY AHEAD: %s by midnight, past your %s line (%s so far)", usd, against, humanize.USD(history.Forecast(now).Spent))
	case usage.RunawaySession:
		return fmt.Sprintf("🟣 RUNAWAY COST: %s this session, %.1fx your %s average. Start afresh?", usd, alert.USD/alert.Against, against)
	}
	return fmt.Sprintf("🔴 COST ALERT: %s this session, %.1fx your %s average", usd, alert.USD/alert.Against, against)
}
