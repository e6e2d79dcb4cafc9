// Command cloudcli-patch applies the kit's features to CloudCLI, checks them, shows them or takes them out.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/helper"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/launcher"
)

func main() {
	// The script cloudcli-start comes in here, and speaks under its own name.
	if len(os.Args) > 1 && os.Args[1] == "start" {
		start := startCommand()
		start.SetArgs(os.Args[2:])
		cli.Main(start)
	}

	root := &cobra.Command{
		Use:   "cloudcli-patch",
		Short: "Apply the kit's features to CloudCLI, or take them out",
		Long: `Apply the kit's features to CloudCLI, or take them out.

DIR is the folder with CloudCLI's package.json, such as an unpacked tarball.
It defaults to the install in CLOUDCLI_PREFIX.`,
		Example: "  cloudcli-patch check\n  npm pack @cloudcli-ai/cloudcli && tar xf cloudcli-*.tgz && cloudcli-patch check package",
	}
	root.AddCommand(
		reporting(onPackage("apply", "Patch the package; a running server is left alone", apply)),
		reporting(onPackage("check", "Say how each feature would end; exit 1 if any is missing", check)),
		onPackage("diff", "Show every edit that the features make", diff),
		onPackage("restore", "Give back upstream's files", restore),
		&cobra.Command{Use: "helper", Short: "Answer the server's requests", Hidden: true, RunE: func(cmd *cobra.Command, _ []string) error {
			return helper.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		}},
	)
	cli.Main(root)
}

type action func(*cobra.Command, launcher.Launcher, *bundle.Package) error

func onPackage(name, summary string, act action) *cobra.Command {
	return &cobra.Command{
		Use:     name + " [DIR]",
		Short:   summary,
		Example: "  cloudcli-patch " + name,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := newLauncher(cmd)
			if err != nil {
				return err
			}
			pkg, err := open(l, args)
			if err != nil {
				return err
			}
			return act(cmd, l, pkg)
		},
	}
}

func reporting(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("json", false, "print the report as JSON")
	return cmd
}

func newLauncher(cmd *cobra.Command) (launcher.Launcher, error) {
	s, err := cli.Settings()
	if err != nil {
		return launcher.Launcher{}, err
	}
	self, err := os.Executable()
	return launcher.Launcher{Settings: s, BinDir: launcher.BinDirOf(s, self), Out: cmd.OutOrStdout(), Progress: cmd.ErrOrStderr()}, err
}

func open(l launcher.Launcher, args []string) (*bundle.Package, error) {
	if len(args) == 1 {
		pkg, err := bundle.Open(args[0])
		if err != nil {
			return nil, cli.BadInput(fmt.Errorf("%w\nhint: name the folder that holds CloudCLI's package.json", err))
		}
		return pkg, nil
	}
	pkg, err := l.Open()
	if errors.Is(err, bundle.ErrNotInstalled) {
		return nil, cli.NotConfigured(fmt.Errorf("%w\nhint: run cloudcli-start, or set CLOUDCLI_PREFIX", err))
	}
	return pkg, err
}

func apply(cmd *cobra.Command, l launcher.Launcher, pkg *bundle.Package) error {
	result, err := l.Patch(cmd.Context(), pkg)
	if err != nil {
		return err
	}
	if err := cmp.Or(launcher.BrokenModules(pkg, result.Broken), l.OutdatedServer(pkg)); err != nil {
		fmt.Fprintf(l.Progress, "warning: %v\n", err)
	}
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return cli.PrintJSON(l.Out, result.Report)
	}
	launcher.WriteReport(l.Out, result.Report)
	return nil
}

func check(cmd *cobra.Command, l launcher.Launcher, pkg *bundle.Package) error {
	plan, err := l.Plan(cmd.Context(), pkg)
	if err != nil {
		return err
	}
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		err = cli.PrintJSON(l.Out, plan.Report)
	} else {
		launcher.WriteDetails(l.Out, plan.Report)
	}
	if err == nil && len(plan.In(bundle.Missing)) > 0 {
		return cli.ErrReported
	}
	return err
}

func diff(cmd *cobra.Command, l launcher.Launcher, pkg *bundle.Package) error {
	plan, err := l.Plan(cmd.Context(), pkg)
	if err != nil {
		return err
	}
	return plan.WriteDiff(l.Out)
}

func restore(cmd *cobra.Command, l launcher.Launcher, pkg *bundle.Package) error {
	if err := pkg.Restore(cmd.Context()); err != nil {
		return err
	}
	fmt.Fprintf(l.Out, "CloudCLI %s is as upstream ships it\n", pkg.Version)
	return nil
}
