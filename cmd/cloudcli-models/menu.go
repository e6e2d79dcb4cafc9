package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/modelsetup"
)

// setupCommand is a command that reports on this machine's menu and pins.
func setupCommand(cmd *cobra.Command, report func(cmd *cobra.Command, st *modelsetup.Setup, asJSON bool) error) *cobra.Command {
	cmd.Args = cobra.NoArgs
	asJSON := jsonFlag(cmd)
	cached := cmd.Flags().Bool("cached", false, "use the last answers, and ask neither Claude Code nor the gateway")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := cli.Settings()
		if err != nil {
			return err
		}
		st := modelsetup.Load(cmd.Context(), s, *cached)
		for _, warning := range st.Warnings {
			note(cmd, "warning: %s", warning)
		}
		return report(cmd, st, *asJSON)
	}
	return cmd
}

func menuCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "menu",
		Short:   "Show what each entry of the model menu resolves to, and which are dropped",
		Example: "  CLOUDCLI_DROP_MODELS='fable best' cloudcli-models menu",
	}
	return setupCommand(cmd, func(cmd *cobra.Command, st *modelsetup.Setup, asJSON bool) error {
		if asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), st)
		}
		rows := [][]string{{"ALIAS", "MODEL", "DESCRIPTION"}}
		for _, entry := range st.Entries {
			if entry.Dropped != "" {
				rows = append(rows, []string{entry.Value, "-", "Not in the menu: " + entry.Dropped + "."})
			} else {
				rows = append(rows, []string{entry.Value, cmp.Or(entry.Model, "-"), entry.Description})
			}
		}
		return printRows(cmd.OutOrStdout(), rows)
	})
}

func pinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pin",
		Short:   "Show the model that each family is pinned to behind a gateway",
		Example: "  cloudcli-models pin --json",
	}
	return setupCommand(cmd, func(cmd *cobra.Command, st *modelsetup.Setup, asJSON bool) error {
		if asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), map[string]any{"pins": st.Pins})
		}
		if len(st.Pins) == 0 {
			note(cmd, "%s", st.Summary())
			return nil
		}
		rows := [][]string{{"VARIABLE", "MODEL", "FROM"}}
		for _, pin := range st.Pins {
			rows = append(rows, []string{pin.Variable, pin.Model, string(pin.Source)})
		}
		return printRows(cmd.OutOrStdout(), rows)
	})
}
