package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

const exchangeExample = "  ssh laptop cloudcli-usage export | cloudcli-usage import -"

func exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "export",
		Short:   "Print the ledger, for a backup or another machine",
		Long:    "Prints the ledger as JSON lines: counts, ids and project paths, and no conversation text.",
		Example: "  cloudcli-usage export > usage.jsonl\n" + exchangeExample,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := openMachine(cmd)
			if err != nil {
				return err
			}
			sessions, err := m.sessions(time.Time{})
			if err != nil {
				return err
			}
			return ledger.WriteExport(cmd.OutOrStdout(), sessions)
		},
	}
}

func importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE...",
		Short: "Add exports to the ledger; - is standard input",
		Long: `Adds exported calls to those of the first folder in CLAUDE_CONFIG_DIR. A call that the
ledger has already is not counted again, so importing twice does no harm.`,
		Example: "  cloudcli-usage import usage.jsonl\n" + exchangeExample,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var sessions []transcript.Session
			for _, path := range paths {
				read, err := readExport(path)
				if err != nil {
					return cli.BadInput(fmt.Errorf("nothing was imported: %w", err))
				}
				sessions = append(sessions, read...)
			}
			m, err := openMachine(cmd)
			if err != nil {
				return err
			}
			if err := m.source.CheckFolders(); err != nil {
				return err
			}
			done := m.showProgress()
			added, known, status, err := m.source.Import(cmd.Context(), sessions)
			done()
			warn(cmd, m.source.Warnings(status)...)
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "New calls: %d. Already known: %d.\n", added, known)
			}
			return err
		},
	}
}

func readExport(path string) (sessions []transcript.Session, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	if sessions, err = ledger.ReadExport(file); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return sessions, nil
}
