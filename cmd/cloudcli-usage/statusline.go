package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report/flagvalue"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "statusline",
		Short:   "One line for Claude Code's status bar",
		Long:    "Reads Claude Code's status JSON on standard input, and prints the model, costs, subscription limits and context.",
		Example: `  In ~/.claude/settings.json:  "statusLine": {"type": "command", "command": "cloudcli-usage statusline"}`,
		Args:    cobra.NoArgs,
	}
	var status report.Status
	flags := cmd.Flags()
	costSource := flagvalue.Choice(flags, "cost-source", "", "the session's cost, Claude Code's (cc) or the ledger's (ccusage)", "auto", "ccusage", "cc", "both")
	burnRate := flagvalue.Choice(flags, "visual-burn-rate", "B", "how to mark the pace", "off", "emoji", "text", "emoji-text")
	flags.IntVar(&status.ContextLow, "context-low-threshold", 50, "the context is green below this percentage")
	flags.IntVar(&status.ContextMedium, "context-medium-threshold", 80, "the context is yellow below this percentage")
	zone := flagvalue.TimeZone(flags)
	debug := flags.BoolP("debug", "d", false, "print problems on standard error")
	addConfigFlag(cmd)
	flagvalue.Ignore(flags, "cache", "no-cache")
	flags.Float64("refresh-interval", 0, "")
	flags.Lookup("refresh-interval").Hidden = true

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if !(0 <= status.ContextLow && status.ContextLow < status.ContextMedium && status.ContextMedium <= 100) {
			return cli.BadInput(errors.New("give context thresholds from 0 to 100, with the low one below the medium one"))
		}
		status.CostSource, status.BurnRate, status.Now = *costSource, *burnRate, time.Now().In(zone.Location())
		var input []byte
		if !terminal.Is(os.Stdin) {
			input, err = textfile.Read(os.Stdin, report.MaxStatusInput)
		}
		if err == nil {
			status.StatusInput, err = report.ParseStatusInput(input, status.Now)
		}
		if err != nil {
			return cli.BadInput(err)
		}
		return printStatus(cmd, status, *debug)
	}
	return cmd
}

func printStatus(cmd *cobra.Command, status report.Status, debug bool) error {
	m, err := openMachine(cmd)
	if err != nil {
		return err
	}
	m.source.Only(transcript.Claude)
	read, err := status.Read(cmd.Context(), m.source)
	if err != nil {
		return err
	}
	if debug {
		warn(cmd, m.source.Warnings(read)...)
	}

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
