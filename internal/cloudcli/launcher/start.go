package launcher

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features"
)

// A Server is the program that serves CloudCLI, ready to be executed.
type Server struct {
	Path      string
	Args, Env []string
}

// Prepare does all that comes before the server. With CLOUDCLI_PATCH_ONLY there is none, and it returns nil.
func (l Launcher) Prepare(ctx context.Context) (*Server, error) {
	patchOnly, err := l.Settings.Bool("CLOUDCLI_PATCH_ONLY", false)
	if err != nil {
		return nil, err
	}
	var at address
	if !patchOnly {
		// This comes first, because an install takes minutes.
		if at, err = freeAddress(l.Settings); err != nil {
			return nil, err
		}
	}
	pkg, err := l.Install(ctx)
	if err != nil {
		return nil, err
	}

	var applied []bundle.Status
	result, err := l.Patch(ctx, pkg)
	if _, unpatched := errors.AsType[*patchError](err); unpatched && !patchOnly && ctx.Err() == nil {
		fmt.Fprintf(l.Progress, "warning: %v\nwarning: starting CloudCLI as it is on disk\n", err)
	} else if err != nil {
		return nil, err
	} else {
		WriteReport(l.Out, result.Report)
		applied = result.In(bundle.OK)
	}
	if err := l.OutdatedServer(pkg); err != nil && patchOnly {
		fmt.Fprintf(l.Progress, "warning: %v\n", err)
	}
	if !patchOnly && !result.Changed {
		// A version manager's shim stays the same file while the Node behind it changes.
		if _, err := nodeVersion(ctx); err != nil {
			return nil, err
		}
		if result.Broken, err = pkg.BrokenModules(ctx, ""); err != nil {
			return nil, err
		}
	}
	if err := BrokenModules(pkg, result.Broken); err != nil || patchOnly {
		return nil, err
	}
	return l.server(ctx, pkg, at, features.Preloads(applied))
}

func (l Launcher) server(ctx context.Context, pkg *bundle.Package, at address, nodeFlags []string) (*Server, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, errNoNode
	}
	if err := makePrivate(stateDir(l.Settings)); err != nil {
		return nil, fmt.Errorf("make CloudCLI's login database private: %w", err)
	}
	if _, err := findClaude(l.Settings); err != nil {
		fmt.Fprintf(l.Progress, "warning: %v\n", err)
	}
	if !at.loopback {
		fmt.Fprintf(l.Progress, "warning: HOST is %s, so other machines can reach this shell; an SSH tunnel is safer\n", at.host)
	}
	for _, err := range l.Settings.MisspeltSecrets() {
		fmt.Fprintf(l.Progress, "warning: %v\n", err)
	}
	if err := l.announce(ctx, pkg, at); err != nil {
		return nil, err
	}

	env := slices.DeleteFunc(l.Settings.ServerEnviron(), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return key == "PORT" || key == "SERVER_PORT" || key == "HOST"
	})
	return &Server{
		Path: node,
		// Upstream's own bin would first wait for npm.
		Args: slices.Concat([]string{"node"}, nodeFlags, []string{filepath.Join(pkg.Dir, bundle.ServerMain)}),
		Env:  append(env, "HOST="+at.host, "SERVER_PORT="+strconv.Itoa(at.port)),
	}, nil
}

// announce says where the server will be and, until there is an account, how to make it.
func (l Launcher) announce(ctx context.Context, pkg *bundle.Package, at address) error {
	hasAccount, err := l.hasAccount(ctx, pkg)
	if errors.Is(err, errUnreadable) {
		fmt.Fprintf(l.Progress, "warning: %v\n", err)
	} else if err != nil {
		return err
	}
	fmt.Fprintf(l.Out, "starting http://%s\n", at)
	if hasAccount || err != nil {
		return nil
	}
	link, err := setupLink(l.Settings, at)
	if err == nil {
		fmt.Fprintf(l.Out, "create your login at %s\n", link)
	}
	return err
}

func makePrivate(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.Mode().Perm() == 0o700 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}

// A patchError leaves a CloudCLI that still starts.
type patchError struct{ error }

func (e *patchError) Unwrap() error { return e.error }

func (e *patchError) Error() string {
	switch {
	case errors.Is(e.error, syscall.ENOSPC), errors.Is(e.error, syscall.EDQUOT):
		return e.error.Error() + "\nhint: free 10 MB on that disk"
	case errors.Is(e.error, fs.ErrPermission), errors.Is(e.error, syscall.EROFS):
		return e.error.Error() + "\nhint: set CLOUDCLI_PREFIX to a folder that you can write to"
	}
	return e.error.Error()
}
