package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/internal/usagereport"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

// statusPatience bounds one run's share of a first read. The next run goes on from there.
const statusPatience = 2 * time.Second

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "statusline",
		Short:   "One line for Claude Code's status bar",
		Long:    "Reads Claude Code's status JSON on standard input, and prints the model, costs, plan limits and context.",
		Example: `  In ~/.claude/settings.json:  "statusLine": {"type": "command", "command": "cloudcli-usage statusline"}`,
		Args:    cobra.NoArgs,
	}
	var status usagereport.Status
	flags := cmd.Flags()
	costSource := choiceFlag(flags, "cost-source", "", "the session's cost, Claude Code's (cc) or the ledger's (ccusage)", "auto", "ccusage", "cc", "both")
	burnRate := choiceFlag(flags, "visual-burn-rate", "B", "how to mark the pace", "off", "emoji", "text", "emoji-text")
	flags.IntVar(&status.ContextLow, "context-low-threshold", 50, "the context is green below this percentage")
	flags.IntVar(&status.ContextMedium, "context-medium-threshold", 80, "the context is yellow below this percentage")
	zone := zoneFlag(flags)
	debug := flags.BoolP("debug", "d", false, "print problems on standard error")
	addConfigFlag(cmd)
	ignoreFlags(flags, "cache", "no-cache")
	flags.Float64("refresh-interval", 0, "")
	flags.Lookup("refresh-interval").Hidden = true

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if !(0 <= status.ContextLow && status.ContextLow < status.ContextMedium && status.ContextMedium <= 100) {
			return cli.BadInput(errors.New("give context thresholds from 0 to 100, with the low one below the medium one"))
		}
		status.CostSource, status.BurnRate, status.Now = *costSource, *burnRate, time.Now().In(zone.location)
		var input []byte
		if !terminal.Is(os.Stdin) {
			input, err = textfile.Read(os.Stdin, usagereport.MaxStatusInput)
		}
		if err == nil {
			status.StatusInput, err = usagereport.ParseStatusInput(input, status.Now)
		}
		if err != nil {
			return cli.BadInput(err)
		}
		return printStatus(cmd, status, *debug)
	}
	return cmd
}

func printStatus(cmd *cobra.Command, status usagereport.Status, debug bool) error {
	m, err := openMachine(cmd)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), statusPatience)
	defer cancel()
	since := status.Now.Add(-usagereport.StatusLookback)
	read, err := m.source.Read(ctx, ledger.Query{Since: since, Session: status.Session})
	if err != nil {
		return err
	}
	first := read.Status
	if !read.Incomplete && status.NeedsAll(read.History, since) {
		if read, err = m.source.Read(ctx, ledger.Query{Stored: len(first.Problems) == 0}); err != nil {
			return err
		}
	}
	if debug {
		m.warnOf(first)
	}
	status.History, status.Incomplete, status.Troubled, status.Prices = read.History, read.Incomplete, len(first.Problems) > 0, m.source.Prices

	// Claude Code draws colours, though what it gives the command is a pipe.
	line := status.Line().ANSI()
	if m.settings.Env("NO_COLOR") != "" {
		line = status.Line().String()
	}
	if _, err = fmt.Fprintln(cmd.OutOrStdout(), line); err != nil {
		return err
	}
	if err := status.ShareLimits(state.For(m.settings).Limits()); err != nil && debug {
		warn(cmd, err.Error())
	}
	return nil
}
