package main

import (
	"encoding/json"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/handover"
)

func holderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:    "holder TRANSCRIPT",
		Short:  "Tell the Claude Code that runs this who else has its session",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
	}
	since := cmd.Flags().Int64("since", 0, "when its last turn ended, in Unix milliseconds")
	first := cmd.Flags().String("first", "", `"take-over" ends the others, and "yield" makes a resume go on from their work`)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		terminal := handover.Terminal{PID: os.Getppid(), Transcript: args[0]}
		switch *first {
		case "take-over":
			terminal.TakeOver()
		case "yield":
			if err := terminal.Yield(); err != nil {
				return err
			}
		}
		return json.NewEncoder(cmd.OutOrStdout()).Encode(terminal.Look(time.UnixMilli(*since)))
	}
	return cmd
}
