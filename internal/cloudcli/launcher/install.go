package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// TestedVersion is the CloudCLI that a first start installs: the newest on which every feature is known to apply.
const TestedVersion = "1.37.3"

// Open returns the installed CloudCLI.
func (l Launcher) Open() (*bundle.Package, error) {
	dir := bundle.InPrefix(l.Settings.Prefix())
	if _, err := os.Stat(l.unfinishedMark()); err == nil {
		return nil, fmt.Errorf("%w in %s: its install did not finish", bundle.ErrNotInstalled, dir)
	}
	return bundle.Open(dir)
}

// unfinishedMark exists while npm runs. A package can look whole long before it is.
func (l Launcher) unfinishedMark() string {
	return filepath.Join(l.Settings.Prefix(), ".cloudcli-installing")
}

// Install returns the installed CloudCLI, which it first gets from npm if there is none.
func (l Launcher) Install(ctx context.Context) (*bundle.Package, error) {
	if pkg, err := l.Open(); !errors.Is(err, bundle.ErrNotInstalled) {
		return pkg, err
	}
	if _, err := nodeVersion(ctx); err != nil {
		return nil, err
	}
	prefix := l.Settings.Prefix()
	if err := os.MkdirAll(prefix, 0o755); err != nil {
		return nil, &patchError{err}
	}
	defer l.showProgress()()

	lock := flock.New(prefix, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	if pkg, err := l.Open(); !errors.Is(err, bundle.ErrNotInstalled) {
		return pkg, err // another launcher was first
	}

	if err := os.WriteFile(l.unfinishedMark(), nil, 0o644); err != nil {
		return nil, &patchError{err}
	}
	// npm would keep what an interrupted run left, unbuilt modules included.
	if err := os.RemoveAll(bundle.InPrefix(prefix)); err != nil {
		return nil, err
	}
	npm := exec.CommandContext(ctx, "npm", "install", "--global", "--prefix", prefix, "--no-fund", "--no-audit",
		"--loglevel=error", bundle.NPMName+"@"+TestedVersion)
	npm.Env, npm.Stdout, npm.Stderr = l.Settings.Environ(), l.Progress, l.Progress
	if err := npm.Run(); err != nil {
		// A mark left here would condemn an install that the user then makes by hand.
		if os.RemoveAll(bundle.InPrefix(prefix)) == nil {
			_ = os.Remove(l.unfinishedMark())
		}
		return nil, fmt.Errorf("npm install: %w\nhint: it needs npm and the network, and may need python3, make and a C++ compiler; then run cloudcli-start again", err)
	}
	if err := os.Remove(l.unfinishedMark()); err != nil {
		return nil, err
	}
	return l.Open()
}

// showProgress speaks up now and then, since npm is silent for minutes when it has no terminal.
func (l Launcher) showProgress() (stop func()) {
	fmt.Fprintf(l.Progress, "installing CloudCLI %s into %s (1.3 GB; a few minutes)\n", TestedVersion, l.Settings.Prefix())
	began, ticker, done := time.Now(), time.NewTicker(15*time.Second), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				fmt.Fprintf(l.Progress, "still installing, %s so far\n", time.Since(began).Round(time.Second))
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}
