// Package hook answers Claude Code's hooks. Start with [Answer].
package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/alert"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
)

// The events. The last two are the work that a message leaves to the background.
const (
	SessionStart = "session-start"
	Prompt       = "prompt"
	Push         = "push"
	Sync         = "sync"
)

// maxInput is far above the longest prompt that a model takes.
const maxInput = 64 << 20

type input struct {
	SessionID    string `json:"session_id"`
	SessionTitle string `json:"session_title"`
	Source       string `json:"source"`
	Directory    string `json:"cwd"`
}

// Output is a hook's answer. The zero value need not be printed.
type Output struct {
	SystemMessage    string   `json:"systemMessage,omitempty"`
	TerminalSequence string   `json:"terminalSequence,omitempty"`
	Specific         specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event        string `json:"hookEventName"`
	SessionTitle string `json:"sessionTitle"`
}

// IsAttended is false under claude -p. Nobody reads that chat, and an alert given there would be used up.
func IsAttended(s *settings.Settings) bool {
	return s.Env("CLAUDE_CODE_SESSION_ATTENDED") != "0" && !strings.HasPrefix(s.Env("CLAUDE_CODE_ENTRYPOINT"), "sdk")
}

// Answer handles one event. program is cloudcli-panel, for the split and the background.
func Answer(ctx context.Context, s *settings.Settings, program, event string, stdin io.Reader) (Output, error) {
	switch event {
	case Push:
		return Output{}, alert.Push(ctx, s, s.Env(alert.PushVariable))
	case Sync:
		return Output{}, alert.Sync(ctx, s, s.Env(alert.SessionVariable), time.Now())
	}
	var in input
	if err := json.NewDecoder(io.LimitReader(stdin, maxInput)).Decode(&in); err != nil {
		return Output{}, fmt.Errorf("read the hook's input: %w", err)
	}
	if event == SessionStart {
		return Output{SystemMessage: launch(ctx, s, program, in.SessionID, in.Source), Specific: title(s, in)}, nil
	}
	news, err := alert.Hook{Settings: s, Program: program}.Run(ctx, in.SessionID, time.Now())
	return Output{SystemMessage: news.Chat, TerminalSequence: news.Terminal}, err
}

// title names a new session after its folder. Any other may have a name that the user chose.
func title(s *settings.Settings, in input) specific {
	if !options.Read(s).SessionTitle || in.Source != "startup" || in.SessionTitle != "" {
		return specific{}
	}
	return specific{"SessionStart", terminal.Clean(filepath.Base(in.Directory))}
}

// Failure logs err and gives what to say of it in the chat: at each start of a session, and at one message a day.
func Failure(s *settings.Settings, event string, err error) Output {
	dir := state.For(s)
	dir.Logf("%s: %v", event, err)
	switch {
	case event == SessionStart:
		return Output{SystemMessage: "🟡 NO COST PANEL: " + terminal.Clean(err.Error())}
	case event == Prompt && dir.Claim("broken-"+time.Now().Format(time.DateOnly)):
		return Output{SystemMessage: "🟡 NO COST ALERTS: " + terminal.Clean(err.Error())}
	}
	return Output{}
}
