package main

import (
	"context"
	"encoding/json"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/hook"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "hook session-start|prompt|push|sync",
		Short:     "Answer one of Claude Code's hooks, or do its work in the background",
		Hidden:    true,
		ValidArgs: []string{hook.SessionStart, hook.Prompt, hook.Push, hook.Sync},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		// It never fails, and prints nothing but JSON: other text would be sent to the model.
		Run: func(cmd *cobra.Command, args []string) {
			environment := settings.FromEnviron(os.Environ()) // the options file may be what fails
			if !hook.IsAttended(environment) {
				return
			}
			out, err := answer(cmd.Context(), args[0])
			if err != nil {
				out = hook.Failure(environment, args[0], err)
			}
			if out != (hook.Output{}) {
				json.NewEncoder(os.Stdout).Encode(out)
			}
		},
	}
}

func answer(ctx context.Context, event string) (hook.Output, error) {
	s, err := cli.Settings()
	if err != nil {
		return hook.Output{}, err
	}
	program, err := os.Executable()
	if err != nil {
		return hook.Output{}, err
	}
	if event == hook.Prompt {
		debug.SetGCPercent(800) // it ends before collecting would pay
	}
	return hook.Answer(ctx, s, program, event, os.Stdin)
}
