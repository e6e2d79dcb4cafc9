// Package alert is the UserPromptSubmit hook: it says each rule of package usage once,
// in the chat, on the terminal and on the user's phone. Start with [Hook.Run].
package alert

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// patience is the most that a prompt waits for the ledger.
const patience = 300 * time.Millisecond

// A Hook answers one prompt.
type Hook struct {
	Settings *settings.Settings
	// Program is cloudcli-panel, which does in the background what a prompt must not wait for.
	Program string
}

// Output is a hook's answer to Claude Code. The model sees none of it.
type Output struct {
	SystemMessage    string `json:"systemMessage,omitempty"`
	TerminalSequence string `json:"terminalSequence,omitempty"`
}

// Run gives the alerts that hold for a session and have not been given.
func (h Hook) Run(ctx context.Context, sessionID string, now time.Time) (Output, error) {
	o, dir := options.Read(h.Settings), state.For(h.Settings)
	if !o.Alerts {
		return Output{}, nil
	}
	reader, err := spend.Open(h.Settings)
	if err != nil {
		return Output{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	read, err := reader.Read(ctx, ledger.Query{Since: usage.DaysAgo(now, usage.ForecastDays), Session: sessionID})
	if err != nil {
		return Output{}, err
	}
	if read.Incomplete { // part of the history would set the limits too low
		dir.Logf("no alerts for this prompt: the ledger is not ready")
		return Output{}, h.background("sync")
	}
	lines := newLines(dir, o, read.History, sessionID, now)
	if len(lines) == 0 {
		return Output{}, nil
	}
	out := Output{SystemMessage: strings.Join(lines, "\n"), TerminalSequence: notification(h.Settings, lines[0])}
	failure := takePushFailure(dir)
	ready, err := notifiers(h.Settings, o)
	if len(ready) > 0 {
		err = cmp.Or(h.background("push", PushVariable+"="+out.SystemMessage), err)
	}
	if err != nil {
		out.SystemMessage += " (not pushed: " + terminal.Clean(err.Error()) + ")"
	}
	if failure != "" {
		out.SystemMessage += " (the last push failed: " + terminal.Clean(failure) + ")"
	}
	return out, nil
}

func newLines(dir state.Dir, o options.Options, history usage.History, sessionID string, now time.Time) (lines []string) {
	claims, day := dir.Claims(), now.Format(time.DateOnly)
	for _, alert := range history.Alerts(now, sessionID, o.MinSessionUSD) {
		subject, quieter := sessionID, usage.CostlySession
		if alert.Rule == usage.RunawayDay || alert.Rule == usage.BadDayAhead {
			subject, quieter = day, usage.BadDayAhead
		}
		if claims.Claim(string(alert.Rule) + "-" + subject) {
			claims.Claim(string(quieter) + "-" + subject) // it would be old news after this
			lines = append(lines, describe(alert, history, now))
		}
	}
	session, _ := history.Session(sessionID)
	if turns := session.Turns(); len(turns) > 0 && o.RestartTokens > 0 {
		latest, compactions := turns[len(turns)-1], len(session.Compactions)
		_, isCompacted := spend.CompactionAfter(session, latest)
		if latest.Context >= o.RestartTokens && !isCompacted && claims.Claim(fmt.Sprintf("restart-%s-%d", sessionID, compactions)) {
			lines = append(lines, fmt.Sprintf("🔴 RESTART: %s so far, and each turn sends %s of context again. /clear or /compact",
				humanize.USD(session.Summary().USD), humanize.Tokens(latest.Context)))
		}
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

// notification is in the terminal's own dialect. Where that is unknown, or tmux may drop it, a bell follows.
func notification(s *settings.Settings, line string) string {
	common := "\x1b]777;notify;Claude Code;" + line + "\a"
	switch program := s.Env("TERM_PROGRAM"); {
	case program == "ghostty" || program == "WezTerm":
		return common
	case program == "iTerm.app":
		return "\x1b]9;" + line + "\a"
	case s.Env("TERM") == "xterm-kitty":
		return "\x1b]99;;" + line + "\a"
	}
	return common + "\a"
}

// background starts a command that outlives the hook. Input goes by the environment, which ps does not show to others.
func (h Hook) background(command string, env ...string) error {
	cmd := exec.Command(h.Program, "hook", command)
	cmd.Env = append(cmd.Environ(), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
