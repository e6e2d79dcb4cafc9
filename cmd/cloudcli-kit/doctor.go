package main

import (
	"errors"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/modelsetup"
	"github.com/cloudcli-kit/cloudcli-kit/internal/install"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check everything that is installed, and say what to do",
		Long: `Check everything that is installed, and say what to do. It exits 1 if a check fails.

Behind a gateway, CloudCLI's model aliases are pinned to models that are served.
--pin-models gives claude in a terminal the same pins, in its settings.json.
The file is backed up first, and uninstall takes them out again.`,
		Example: "  cloudcli-kit doctor\n  cloudcli-kit doctor --pin-models --dry-run",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().Bool("json", false, "print the checks as JSON")
	cmd.Flags().Bool("pin-models", false, "pin the model aliases in Claude Code's settings.json")
	cmd.MarkFlagsMutuallyExclusive("json", "pin-models")

	pin := changing(cmd, func(s *settings.Settings, _ []string) (*install.Changes, error) {
		return install.ToPin(s, modelsetup.Load(cmd.Context(), s, false).TerminalPins())
	}).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if isSet(cmd, "pin-models") {
			return pin(cmd, args)
		}
		return doctor(cmd)
	}
	return cmd
}

func doctor(cmd *cobra.Command) error {
	var checks []part.Check
	s, err := cli.Settings()
	if _, unreadable := errors.AsType[*settings.Error](err); unreadable && os.Getenv("HOME") != "" {
		// The other checks are still worth having.
		s = settings.FromEnviron(os.Environ())
		checks = append(checks, part.Check{Name: "options", Status: part.Fail, Detail: err.Error()})
	} else if err != nil {
		return err
	}
	checks = append(checks, install.Doctor(cmd.Context(), s, runtime.GOOS)...)
	return cli.ReportChecks(cmd.OutOrStdout(), checks, isSet(cmd, "json"))
}
