package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub"
)

func deployCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deploy",
		Short: "Run the hub as a service, and serve it on your tailnet",
		Long: `Run the hub as a service, and serve it on your tailnet.

It writes and enables the systemd user unit or launchd agent, restarts it,
checks that this build answers, and then sets up tailscale serve if that is
still to do. Run it again after an update or a change of settings.
The restart stops any turn that is running.

On Linux, this keeps the service up after you log out:
  loginctl enable-linger "$USER"`,
		Example: "  cloudcli-hub deploy && cloudcli-hub pair",
		Args:    cobra.NoArgs,
	}
	port := cmd.Flags().Uint16("https", hub.DefaultTailnetPort, "the `port` on your tailnet, or 0 to leave Tailscale alone")
	asJSON := cmd.Flags().Bool("json", false, "print the checks as JSON")
	cmd.RunE = withConfig(func(cmd *cobra.Command, config hub.Config) error {
		self, err := cli.Executable()
		if err != nil {
			return err
		}
		checks, err := config.Deploy(cmd.Context(), hub.Deployment{
			GOOS: runtime.GOOS, Executable: self, TailnetPort: int(*port), Progress: cmd.ErrOrStderr(),
		})
		if err != nil {
			return err
		}
		return cli.ReportChecks(cmd.OutOrStdout(), checks, *asJSON)
	})
	return cmd
}
