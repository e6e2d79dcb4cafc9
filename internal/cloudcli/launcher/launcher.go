// Package launcher takes CloudCLI from not installed to serving: install, patch, check, start.
package launcher

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features"
)

// Script is cloudcli-start.
//
//go:embed cloudcli-start
var Script []byte

// A Launcher acts on the CloudCLI that the settings name.
type Launcher struct {
	Settings *settings.Settings
	BinDir   string    // where the kit's commands are
	Out      io.Writer // the report
	Progress io.Writer // progress and warnings
}

// Options is what the settings ask of the package.
func (l Launcher) Options() (bundle.Options, error) {
	options, err := features.Options(l.Settings, l.BinDir)
	// Any rebuild can change what a Build function makes.
	if info, err := os.Stat(filepath.Join(l.BinDir, patcherName)); err == nil {
		options.Revision = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return options, err
}

// Patch brings a package up to date. Its error says what to do.
func (l Launcher) Patch(ctx context.Context, pkg *bundle.Package) (bundle.Result, error) {
	options, err := l.Options()
	if err != nil {
		return bundle.Result{}, err
	}
	if report, ok := pkg.UpToDate(options); ok {
		return bundle.Result{Report: report}, nil
	}
	if _, err := nodeVersion(ctx); err != nil {
		return bundle.Result{}, err
	}
	result, err := pkg.Apply(ctx, options)
	if err != nil {
		err = &patchError{err}
	}
	return result, err
}

// Plan works out what Patch would do.
func (l Launcher) Plan(ctx context.Context, pkg *bundle.Package) (*bundle.Plan, error) {
	options, err := l.Options()
	if err != nil {
		return nil, err
	}
	if _, err := nodeVersion(ctx); err != nil {
		return nil, err
	}
	return pkg.Plan(ctx, options)
}
