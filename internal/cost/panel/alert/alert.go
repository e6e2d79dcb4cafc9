// Package alert is the UserPromptSubmit hook: it says each rule of package usage once,
// in the chat, on the terminal and on the user's phone. Start with [Hook.Run].
package alert

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	// patience is how long a message waits for the ledger to be built, or let go of by another process.
	patience = 300 * time.Millisecond
	// longestWait also covers the steps of a read that cannot be interrupted.
	longestWait = time.Second
)

// A Hook answers one message.
type Hook struct {
	Settings *settings.Settings
	// Program is cloudcli-panel, which does in the background what a message must not wait for.
	Program string
}

// News is what a message has to tell. The zero value is none.
type News struct {
	Chat     string // a line for each alert
	Terminal string // the escape sequence of a notification
}

// Run gives the alerts that hold for a session and have not been given.
func (h Hook) Run(ctx context.Context, sessionID string, now time.Time) (News, error) {
	o, dir := options.Read(h.Settings), state.For(h.Settings)
	if !o.Alerts {
		return News{}, nil
	}
	history, err := readInTime(ctx, h.Settings, sessionID, now)
	var found findings
	switch {
	case errors.Is(err, errNotReady):
		dir.Logf("%v", err)
		found = loadFindings(dir, sessionID, now)
		err = h.background("sync", SessionVariable+"="+sessionID)
	case err == nil:
		found = find(o, history, sessionID, now)
	}
	if err != nil {
		return News{}, err
	}
	lines := found.claim(dir)
	if len(lines) == 0 {
		return News{}, nil
	}
	news := News{Chat: strings.Join(lines, "\n"), Terminal: notification(h.Settings, lines[0])}
	failure := takePushFailure(dir)
	ready, err := notifiers(h.Settings, o)
	if len(ready) > 0 {
		err = cmp.Or(h.background("push", PushVariable+"="+news.Chat+"\n"+found.Session), err)
	}
	if err != nil {
		news.Chat += " (not pushed: " + terminal.Clean(err.Error()) + ")"
	}
	if failure != "" {
		news.Chat += " (the last push failed: " + terminal.Clean(failure) + ")"
	}
	return news, nil
}

// readInTime may leave the read running. The ledger loses nothing when the hook then exits.
func readInTime(ctx context.Context, s *settings.Settings, sessionID string, now time.Time) (usage.History, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var history usage.History
	done := make(chan error, 1)
	go func() {
		var err error
		history, err = readHistory(ctx, s, sessionID, now)
		done <- err
	}()
	select {
	case err := <-done:
		return history, err
	case <-time.After(longestWait):
		return nil, errNotReady
	}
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
