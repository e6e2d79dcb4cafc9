package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/version"
	"github.com/cloudcli-kit/cloudcli-kit/internal/install"
)

func installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install or update the kit, and patch CloudCLI",
		Long: `Install or update the kit, and patch CloudCLI.

It copies the commands from the folder that it is in, seeds the stylesheet, and
adds the Cost tab, the Slack skill and the panel. CloudCLI comes from npm if it
is missing. Nothing is restarted, so it is safe during a session.`,
		Example: "  ./install.sh --start\n  cloudcli-kit install --no-slack --bin-dir ~/.local/bin",
		Args:    cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.Bool("start", false, "serve CloudCLI afterwards")
	flags.Bool("no-apply", false, "leave CloudCLI alone")
	cmd.MarkFlagsMutuallyExclusive("start", "no-apply")
	flags.Bool("force", false, "replace a stylesheet that you have edited, keeping a dated copy")
	binDir := flags.String("bin-dir", "", "`folder` for the commands (default: as last time, or ~/bin)")
	for _, component := range install.Optional {
		flags.Bool("no-"+component.Name, false, "leave out "+component.Summary)
	}

	var changes *install.Changes
	cmd.PostRunE = func(cmd *cobra.Command, _ []string) error { return launch(cmd, changes.BinDir()) }
	return changing(cmd, func(s *settings.Settings, _ []string) (*install.Changes, error) {
		self, err := cli.Executable()
		if err != nil {
			return nil, err
		}
		options := install.InstallOptions{From: filepath.Dir(self), Force: isSet(cmd, "force")}
		if *binDir != "" {
			options.BinDir = s.Expand(*binDir)
		}
		for _, component := range install.Optional {
			if isSet(cmd, "no-"+component.Name) {
				options.Without = append(options.Without, component.Name)
			}
		}
		changes, err = install.ToInstall(s, options)
		return changes, err
	})
}

// launch hands the process over to the installed launcher, to patch and perhaps to serve.
func launch(cmd *cobra.Command, binDir string) error {
	if isSet(cmd, "dry-run") {
		return nil
	}
	s, err := cli.Settings()
	if err != nil {
		return err
	}
	out, launcher := newPrinter(cmd, s), filepath.Join(binDir, install.Launcher)
	if isSet(cmd, "start") {
		out.line("cloudcli-kit %s is installed.", version.String())
	} else {
		out.line("cloudcli-kit %s is installed. To serve CloudCLI, run %s", version.String(), out.short(launcher))
	}
	if isSet(cmd, "no-apply") {
		return nil
	}

	const patchOnly = "CLOUDCLI_PATCH_ONLY="
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, patchOnly) })
	if !isSet(cmd, "start") {
		env = append(env, patchOnly+"1")
	}
	return fmt.Errorf("run %s: %w", launcher, syscall.Exec(launcher, []string{launcher}, env))
}
