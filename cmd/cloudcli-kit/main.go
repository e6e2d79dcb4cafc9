// Command cloudcli-kit installs the kit, checks it and removes it.
package main

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/units"
	"github.com/cloudcli-kit/cloudcli-kit/internal/install"
)

func main() {
	root := &cobra.Command{
		Use:     "cloudcli-kit",
		Short:   "Install the kit, check it or remove it",
		Example: "  cloudcli-kit install --start\n  cloudcli-kit doctor",
	}
	root.AddCommand(installCommand(), uninstallCommand(), doctorCommand(), unitsCommand(), holderCommand())
	cli.Main(root)
}

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Restore CloudCLI and remove what was installed",
		Long: `Restore CloudCLI and remove what was installed.

Your options, your data and any file that you have edited stay, unless you add
--purge. So do CloudCLI itself and its login. Nothing is stopped.`,
		Example: "  cloudcli-kit uninstall --dry-run",
		Args:    cobra.NoArgs,
	}
	purge := cmd.Flags().Bool("purge", false, "also remove your options, edited files, usage ledger and hub sessions")
	return changing(cmd, func(s *settings.Settings, _ []string) (*install.Changes, error) {
		return install.ToUninstall(s, runtime.GOOS, *purge)
	})
}

func unitsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "units [SERVICE...]",
		Short: "Write systemd user units, or launchd agents on macOS",
		Long: `Write systemd user units, or launchd agents on macOS, and enable nothing.

Each starts through your login shell, so it gets what your profile exports.
With no SERVICE, all that are installed are written:
`,
		Example: "  cloudcli-kit units\n  cloudcli-kit units cloudcli-hub",
		Args:    cobra.OnlyValidArgs,
	}
	for _, service := range units.Services {
		cmd.ValidArgs = append(cmd.ValidArgs, service.Name)
		cmd.Long += fmt.Sprintf("\n  %-15s%s", service.Name, service.Description)
	}
	force := cmd.Flags().Bool("force", false, "replace a unit that you have edited, keeping a dated copy")
	return changing(cmd, func(s *settings.Settings, names []string) (*install.Changes, error) {
		return install.ToWriteUnits(s, runtime.GOOS, names, *force)
	})
}

// changing makes cmd make its changes, or with --dry-run only show them.
func changing(cmd *cobra.Command, listChanges func(*settings.Settings, []string) (*install.Changes, error)) *cobra.Command {
	cmd.Flags().BoolP("dry-run", "n", false, "show what would be done, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := cli.Settings()
		if err != nil {
			return err
		}
		changes, err := listChanges(s, args)
		switch {
		case errors.Is(err, install.ErrNotInstalled):
			return cli.NotConfigured(err)
		case errors.Is(err, install.ErrCommandMissing):
			return cli.BadInput(err)
		case err != nil:
			return err
		}

		out := newPrinter(cmd, s)
		if isSet(cmd, "dry-run") {
			out.dryRun(changes)
			return nil
		}
		if err := changes.Apply(cmd.Context(), out.step); err != nil {
			return err
		}
		out.advice(changes)
		return nil
	}
	return cmd
}

func isSet(cmd *cobra.Command, flag string) bool {
	on, _ := cmd.Flags().GetBool(flag)
	return on
}
