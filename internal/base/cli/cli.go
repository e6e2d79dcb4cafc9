// Package cli gives every command the same version flag, error lines and exit codes.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/version"
)

const (
	exitFailure       = 1
	exitBadInput      = 2
	exitNotConfigured = 3
)

// ErrReported ends a command with exit 1 and no message, because its output already says what failed.
var ErrReported = errors.New("failure already reported")

type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

// BadInput marks err as wrong usage or input: exit 2.
func BadInput(err error) error { return exitError{err, exitBadInput} }

// NotConfigured marks err as a setting that is needed and absent: exit 3.
func NotConfigured(err error) error { return exitError{err, exitNotConfigured} }

// Main runs root with the process's arguments and exits. The command's context
// ends at the first SIGINT or SIGTERM; a second one kills the process.
func Main(root *cobra.Command) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	var err error
	if time.Local, err = localZone(os.Getenv("TZ"), time.Local); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", root.Name(), err)
	}
	os.Exit(run(ctx, root))
}

func run(ctx context.Context, root *cobra.Command) int {
	root.Version = version.String()
	root.SetVersionTemplate("{{.Root.Name}} {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.HiddenDefaultCmd = true

	// Cobra's own errors are untyped, but all of them come before this hook.
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		parsed = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, ErrReported) {
		return exitFailure
	}
	if !parsed {
		err = BadInput(fmt.Errorf("%w\nhint: run %q", err, cmd.CommandPath()+" --help"))
	}
	for line := range strings.Lines(root.Name() + ": " + err.Error()) {
		fmt.Fprintln(root.ErrOrStderr(), terminal.Clean(strings.TrimSuffix(line, "\n")))
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if _, ok := errors.AsType[*settings.Error](err); ok {
		return exitBadInput
	}
	return exitFailure
}

// Settings loads the process's environment and the user's options file.
func Settings() (*settings.Settings, error) { return settings.Load(os.Environ()) }

// Executable is this command's own file, with links resolved, so the kit's other commands are beside it.
func Executable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(self)
}

// PrintJSON writes v as indented JSON.
func PrintJSON(w io.Writer, v any) error {
	enc := json.NewEncoder(indenter{w})
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}
