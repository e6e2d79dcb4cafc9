// Command cloudcli-panel shows a Claude Code session's costs, live.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/cards"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
)

const (
	defaultReplies = 12
	mostReplies    = 300
	defaultWidth   = 58
)

func main() {
	root := showCommand()
	root.AddCommand(cardsCommand(), doctorCommand(), feedCommand(), hookCommand(), gatewayCommand())
	cli.Main(root)
}

func showCommand() *cobra.Command {
	var config panel.Config
	var once bool
	var width int
	cmd := &cobra.Command{
		Use:   "cloudcli-panel",
		Short: "Show a Claude Code session's costs, context and subscription limits, live",
		Long: `Show a Claude Code session's costs, context and subscription limits, live.

It follows the Claude Code that runs in this folder, or the one that you name.
The arrow keys, j, k, space and b scroll; q quits; v opens ` + spend.GatewayName + "'s dashboard.",
		Example: "  cloudcli-panel\n  cloudcli-panel --pid 4242 --turns 20\n  cloudcli-panel --once --width 80",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if config.ReplyRows < 1 || config.ReplyRows > mostReplies {
				return cli.BadInput(fmt.Errorf("--turns must be from 1 to %d", mostReplies))
			}
			if cmd.Flags().Changed("refresh") && (config.Refresh < options.FastestRefresh || config.Refresh > options.SlowestRefresh) {
				return cli.BadInput(errors.New("--refresh must be from 1s to 24h"))
			}
			if cmd.Flags().Changed("width") && (width < panel.Narrowest || width > panel.Widest) {
				return cli.BadInput(fmt.Errorf("--width must be from %d to %d", panel.Narrowest, panel.Widest))
			}
			p, err := open(cmd.Context(), config)
			if err != nil {
				return err
			}
			style := ui.Line.String
			if terminal.Color(os.Stdout, os.Getenv) {
				style = ui.Line.ANSI
			}
			columns, _ := terminal.Size(os.Stdout)
			if once || columns == 0 {
				return p.Print(cmd.Context(), os.Stdout, style, cmp.Or(width, columns, defaultWidth))
			}
			return p.Screen(cmd.Context(), os.Stdin, os.Stdout, style)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&config.PID, "pid", 0, "follow the Claude Code with this process id, and exit with it")
	flags.StringVar(&config.SessionID, "session", "", "show the session whose id starts or ends with this, running or not")
	flags.IntVar(&config.ReplyRows, "turns", defaultReplies, "rows in the reply table")
	flags.DurationVar(&config.Refresh, "refresh", 0, "how often the other sessions are read, from 1s to 24h (default: SLOW_REFRESH, or 30s)")
	flags.BoolVar(&once, "once", false, "print every card once (the default when the output is not a terminal)")
	flags.IntVar(&width, "width", 0, "columns for --once, from 20 to 100 (default: the terminal's)")
	cmd.MarkFlagsMutuallyExclusive("pid", "session")
	return cmd
}

func open(ctx context.Context, config panel.Config) (*panel.Panel, error) {
	debug.SetGCPercent(50) // it runs for hours, one beside each session
	s, err := cli.Settings()
	if err != nil {
		return nil, err
	}
	config.Directory, _ = filepath.EvalSymlinks(s.Expand(".")) // as Claude Code records it
	p, err := panel.Open(ctx, s, config)
	if err != nil {
		return nil, cli.BadInput(err)
	}
	return p, nil
}

func feedCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "feed",
		Short:  "Lay out the cards for the sidebar of the Claude Code that runs this",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := open(cmd.Context(), panel.Config{Target: panel.Target{PID: os.Getppid()}, ReplyRows: defaultReplies})
			if err != nil {
				return err
			}
			return p.Feed(cmd.Context(), os.Stdout)
		},
	}
}

func gatewayCommand() *cobra.Command {
	return &cobra.Command{
		Use:    spend.GatewayCommand,
		Short:  "Open the gateway's dashboard, for the sidebar's button",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := cli.Settings()
			if err != nil {
				return err
			}
			if gateway := spend.FindGateway(s); gateway != nil {
				return gateway.Open(cmd.Context())
			}
			return cli.NotConfigured(errors.New("found no install of " + spend.GatewayName))
		},
	}
}

func cardsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "cards [pin | unpin | reset | hide|show|up|down|top|bottom CARD]",
		Short:   "List, hide or move the cards, and choose whether the sidebar opens by itself",
		Example: "  cloudcli-panel cards hide projects\n  cloudcli-panel cards top plan",
		RunE: func(cmd *cobra.Command, words []string) error {
			s, err := cli.Settings()
			if err != nil {
				return err
			}
			arrangement, err := cards.Rearrange(s.PanelFile(), words)
			if err != nil {
				return cli.BadInput(err)
			}
			_, err = fmt.Println(arrangement)
			return err
		},
	}
}

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Print the alerts' limits, the sample behind them, and which rules are off",
		Example: "  cloudcli-panel doctor --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := cli.Settings()
			if err != nil {
				return err
			}
			return cli.ReportChecks(cmd.OutOrStdout(), panel.Doctor(cmd.Context(), s), asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
