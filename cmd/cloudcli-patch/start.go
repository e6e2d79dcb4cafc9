package main

import (
	"syscall"

	"github.com/spf13/cobra"
)

func startCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cloudcli-start",
		Short: "Install CloudCLI if it is missing, patch it and serve it",
		Long: `Install CloudCLI if it is missing, patch it and serve it.

Settings come from the environment, then from ~/.config/cloudcli/options:

  HOST, PORT              where to listen (127.0.0.1, 3001)
  CLOUDCLI_PREFIX         the npm prefix that holds CloudCLI (~/.npm-global)
  CLOUDCLI_CONF           your own files (~/.config/cloudcli)
  CLOUDCLI_THEME          the stylesheet (ide-theme.css among them)
  CLOUDCLI_PATCH_ONLY=1   patch and exit
  CLOUDCLI_DROP_MODELS    entries to leave out of the model menu
  CLOUDCLI_MODEL_PIN      the model that "opus" means, or "none"

Set any of these to 0 to turn that part off: CLOUDCLI_FRONTEND, CLOUDCLI_STEER,
CLOUDCLI_LINKS, CLOUDCLI_WORKTREES, CLOUDCLI_SESSION_CWD, CLOUDCLI_COST.`,
		Example: "  PORT=3002 cloudcli-start",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, err := newLauncher(cmd)
			if err != nil {
				return err
			}
			server, err := l.Prepare(cmd.Context())
			if server == nil || err != nil {
				return err
			}
			if err := cmd.Context().Err(); err != nil {
				return err // the signal would be lost in the exec
			}
			return syscall.Exec(server.Path, server.Args, server.Env)
		},
	}
}
