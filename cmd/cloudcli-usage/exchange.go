package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

const exchangeExample = "  ssh laptop cloudcli-usage export | cloudcli-usage import -"

func exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "export",
		Short:   "Print the whole ledger, for a backup or another machine",
		Long:    "Prints the calls of every agent, folder and machine as JSON lines: counts, ids and project paths, and no conversation text.",
		Example: "  cloudcli-usage export > usage.jsonl\n" + exchangeExample,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := openMachine(cmd)
			if err != nil {
				return err
			}
			status, err := m.source.Ledger.Export(cmd.Context(), cmd.OutOrStdout())
			warn(cmd, m.source.Warnings(status)...)
			return err
		},
	}
}

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Add exports to the ledger, or take one out again; - is standard input",
		Long: `Adds each agent's exported calls to those of its first folder, under the name of the machine that
made them. A call that the ledger has already is not counted again, so importing twice does no harm.`,
		Example: "  cloudcli-usage import usage.jsonl\n" + exchangeExample + "\n  cloudcli-usage import --remove laptop",
	}
	flags := cmd.Flags()
	name := flags.String("machine", "", "give the exporting machine this `name`")
	keepFolders := flags.Bool("keep-folders", false, "leave the calls under the folders that they were exported from, to restore a backup")
	remove := flags.String("remove", "", "take out all that was imported from this `machine`")
	cmd.MarkFlagsMutuallyExclusive("remove", "machine")
	cmd.MarkFlagsMutuallyExclusive("remove", "keep-folders")
	cmd.Args = func(cmd *cobra.Command, paths []string) error {
		if flags.Changed("remove") {
			return cobra.NoArgs(cmd, paths)
		}
		return cobra.MinimumNArgs(1)(cmd, paths)
	}
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		m, err := openMachine(cmd)
		if err != nil {
			return err
		}
		if flags.Changed("remove") {
			return m.removeImport(strings.TrimSpace(*remove))
		}
		return m.addImports(paths, strings.TrimSpace(*name), *keepFolders)
	}
	return cmd
}

func (m *machine) addImports(paths []string, name string, keepFolders bool) error {
	var exports []*ledger.Export
	var damage error
	for _, path := range paths {
		export, err := readExport(path, name)
		if err != nil {
			return cli.BadInput(fmt.Errorf("nothing was imported: %w", err))
		}
		if exports = append(exports, export); export.Damage != nil {
			damage = errors.Join(damage, fmt.Errorf("only the sound lines of %s were imported: %w", path, export.Damage))
		}
	}
	if err := m.source.CheckFolders(); err != nil {
		return err
	}
	done := m.showProgress()
	imported, err := m.source.Ledger.Import(m.cmd.Context(), keepFolders, exports...)
	done()
	if warn(m.cmd, m.source.Warnings(imported.Status)...); err != nil {
		return err
	}
	if _, err = fmt.Fprintf(m.cmd.OutOrStdout(), "New calls: %d. Already known: %d.\n", imported.Added, imported.Known); damage != nil {
		return cli.BadInput(damage)
	}
	return err
}

func readExport(path, name string) (export *ledger.Export, err error) {
	file, names := os.Stdin, ledger.Machines{Own: name}
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
		names.Unnamed = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	if export, err = ledger.ReadExport(file, names); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return export, nil
}

func (m *machine) removeImport(name string) error {
	removed, status, err := m.source.Ledger.RemoveImport(m.cmd.Context(), name)
	if warn(m.cmd, m.source.Warnings(status)...); err != nil {
		return err
	}
	if !removed {
		return cli.BadInput(fmt.Errorf(`nothing was imported from %q: "cloudcli-usage sources" lists the imports`, name))
	}
	_, err = fmt.Fprintf(m.cmd.OutOrStdout(), "Removed the calls imported from %q.\n", name)
	return err
}
