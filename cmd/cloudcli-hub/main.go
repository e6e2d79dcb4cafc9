// Command cloudcli-hub serves a phone console for claude, kimi and qwen.
package main

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/pairing"
)

func main() {
	root := &cobra.Command{
		Use:   "cloudcli-hub",
		Short: "Serve a phone console for claude, kimi and qwen",
		Long: `Serve a phone console for claude, kimi and qwen, on 127.0.0.1 only.

Settings, in the environment or the options file:
  HUB_PORT             the port (else PORT from the environment, else 4319)
  REPO_ROOTS           colon-separated folders to find repositories in (your home)
  HUB_DEFAULT_MODE     plan, ask, edits or full (ask)
  DATA_DIR             where sessions are kept (~/.local/share/cloudcli/hub)
  HUB_URL              the address in links, if tailscale serve does not give it
  USAGE_PROVIDERS      whose quota to show (claude,kimi,qwen)
  QWEN_CONSOLE_TICKET  the console's cookie, for Qwen's credits
  HUB_NOTIFY           send notifications to slack, telegram or both (neither)
  DISCORD_WEBHOOK_URL  send notifications to this Discord webhook`,
		Example: `  cloudcli-hub &       # or, as a service on your tailnet: cloudcli-hub deploy
  cloudcli-hub pair`,
		Args: cobra.NoArgs,
		RunE: withConfig(serve),
	}
	pairCommand := &cobra.Command{
		Use:     "pair",
		Short:   "Print a link, a QR code and a code that pair a browser for good",
		Example: "  cloudcli-hub pair",
		Args:    cobra.NoArgs,
		RunE:    withConfig(pair),
	}
	pairCommand.Flags().Bool("json", false, "print the link and the code as JSON")
	root.AddCommand(pairCommand, deployCommand(), &cobra.Command{
		Use:     "rotate",
		Short:   "Replace the secret, which unpairs every browser at once",
		Example: "  cloudcli-hub rotate && cloudcli-hub pair",
		Args:    cobra.NoArgs,
		RunE:    withConfig(rotate),
	})
	cli.Main(root)
}

func withConfig(run func(*cobra.Command, hub.Config) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		s, err := cli.Settings()
		if err != nil {
			return err
		}
		config, err := hub.ReadConfig(s)
		if err != nil {
			return cli.BadInput(err)
		}
		return run(cmd, config)
	}
}

func serve(cmd *cobra.Command, config hub.Config) error {
	ctx := cmd.Context()
	if !signal.Ignored(syscall.SIGHUP) { // a closed terminal must not leave agents running; nohup is honoured
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	return hub.Serve(ctx, config, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
}

func pair(cmd *cobra.Command, config hub.Config) error {
	code, err := config.Keys().NewCode(time.Now())
	if err != nil {
		return err
	}
	out, url := cmd.OutOrStdout(), config.PublicURL(cmd.Context())
	link := url + "/#/pair/" + code.Code
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return cli.PrintJSON(out, map[string]any{"link": link, "code": code.Code, "expires": code.Expires})
	}
	picture, err := pairing.QR(link, terminal.Color(out, os.Getenv))
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s\nOpen  %s\nor type  %s  in the home-screen app.\nBoth work for %.0f minutes; a paired browser stays paired.\n",
		picture, link, code.Code, pairing.CodeLife.Minutes())
	if url == config.LocalURL() {
		fmt.Fprintf(cmd.ErrOrStderr(), "\nThis link works on this machine only. For a phone, run this and pair again:\n  %s\n",
			config.ServeCommand(hub.DefaultTailnetPort))
	}
	if err := config.CheckRunning(cmd.Context()); err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "\nwarning: %s\n", terminal.Clean(err.Error()))
	}
	return nil
}

func rotate(cmd *cobra.Command, config hub.Config) error {
	if err := config.Keys().Rotate(); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), `Every browser is unpaired. Run "cloudcli-hub pair" to pair one again.`)
	return nil
}
