package main

import (
	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report"
)

func sourcesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sources",
		Short:   "What the ledger holds, by agent, machine and folder",
		Long:    "Checks every line of the ledger, and lists all that it holds, whether or not a report would cover it.",
		Example: "  cloudcli-usage sources --json",
		Args:    cobra.NoArgs,
	}
	var out outputFlags
	cmd.Flags().BoolVarP(&out.json, "json", "j", false, "print JSON")
	cmd.Flags().BoolVar(&out.csv, "csv", false, "print CSV")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		m, err := openMachine(cmd)
		if err != nil {
			return err
		}
		done := m.showProgress()
		sources, status, err := m.source.Ledger.Sources(cmd.Context())
		if done(); err != nil {
			return err
		}
		warn(cmd, m.source.Warnings(status)...)
		return out.print(m, report.Sources(sources, m.source.Ledger.Dir(), m.settings.Home()))
	}
	return cmd
}
