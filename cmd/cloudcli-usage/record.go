package main

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/agents"
)

// hookPatience bounds one turn's share of a first read. The next turn goes on from there.
const hookPatience = 2 * time.Second

func recordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record",
		Short: "Add all agents' new calls to the ledger, and print nothing",
		Long: `Adds new calls to the ledger, as every report does. Claude Code, CloudCLI and the hub
do this when a turn ends. It exits 1 if the calls could not be saved.`,
		Example: "  In a crontab:  @daily ~/bin/cloudcli-usage record",
		Args:    cobra.NoArgs,
	}
	isHook := cmd.Flags().Bool("hook", false, "as an agent's hook: pass over standard input, and stop after 2 seconds")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		if *isHook {
			go io.Copy(io.Discard, os.Stdin)
			var cancel func()
			ctx, cancel = context.WithTimeout(ctx, hookPatience)
			defer cancel()
		}
		s, err := cli.Settings()
		if err != nil {
			return err
		}
		return source.Record(ctx, s, agents.All...)
	}
	return cmd
}
