package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/alert"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/terminal"
)

// maxHookInput is far above the longest prompt that a model takes.
const maxHookInput = 64 << 20

type hookInput struct {
	SessionID string `json:"session_id"`
	Source    string `json:"source"`
}

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "hook session-start|prompt|push|sync",
		Short:     "Answer one of Claude Code's hooks, or do its work in the background",
		Hidden:    true,
		ValidArgs: []string{"session-start", "prompt", "push", "sync"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		// It never fails, and prints nothing but JSON: other text would be sent to the model.
		Run: func(cmd *cobra.Command, args []string) {
			out, err := runHook(cmd.Context(), args[0])
			if err != nil {
				dir := state.For(settings.FromEnviron(os.Environ()))
				dir.Logf("%s: %v", args[0], err)
				if args[0] == "session-start" {
					out.SystemMessage = "🟡 NO COST PANEL: " + terminal.Clean(err.Error())
				} else if args[0] == "prompt" && dir.Claims().Claim("broken-"+time.Now().Format(time.DateOnly)) {
					out.SystemMessage = "🟡 NO COST ALERTS: " + terminal.Clean(err.Error())
				}
			}
			if out != (alert.Output{}) {
				json.NewEncoder(os.Stdout).Encode(out)
			}
		},
	}
}

func runHook(ctx context.Context, event string) (out alert.Output, err error) {
	// Nobody reads a -p run's chat, and an alert given there would be used up.
	if os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" || strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk") {
		return out, nil
	}
	s, err := cli.Settings()
	if err != nil {
		return out, err
	}
	switch event {
	case "push":
		return out, alert.Push(ctx, s, os.Getenv(alert.PushVariable))
	case "sync":
		return out, alert.Sync(ctx, s, os.Getenv(alert.SessionVariable), time.Now())
	}
	var input hookInput
	if err := json.NewDecoder(io.LimitReader(os.Stdin, maxHookInput)).Decode(&input); err != nil {
		return out, fmt.Errorf("read the hook's input: %w", err)
	}
	program, err := os.Executable()
	if err != nil {
		return out, err
	}
	if event == "session-start" {
		return alert.Output{SystemMessage: panel.Launch(ctx, s, program, input.SessionID, input.Source)}, nil
	}
	debug.SetGCPercent(800) // it ends before collecting would pay
	return alert.Hook{Settings: s, Program: program}.Run(ctx, input.SessionID, time.Now())
}
