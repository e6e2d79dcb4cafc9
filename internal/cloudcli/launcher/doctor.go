package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// Doctor checks what a start needs. It writes nothing but the token for the first login.
func (l Launcher) Doctor(ctx context.Context) []part.Check {
	node, nodeErr := nodeVersion(ctx)
	claude, claudeErr := findClaude(l.Settings)
	checks := []part.Check{graded("node", node, nodeErr, part.Fail), graded("claude", claude, claudeErr, part.Warn)}

	pkg, err := l.Open()
	if errors.Is(err, bundle.ErrNotInstalled) {
		return append(checks, part.Check{Name: "cloudcli", Status: part.Warn, Detail: err.Error(), Fix: "run: cloudcli-start"})
	}
	if err != nil {
		return append(checks, graded("cloudcli", "", err, part.Fail))
	}
	checks = append(checks, graded("cloudcli", pkg.Version+" in "+pkg.Dir, nil, part.OK))
	if nodeErr == nil {
		broken, err := pkg.BrokenModules(ctx, "")
		checks = append(checks,
			graded("native modules", "all open", errors.Join(err, BrokenModules(pkg, broken)), part.Fail),
			l.checkPatches(pkg))
		if err == nil && len(broken) == 0 {
			checks = append(checks, l.checkLogin(ctx, pkg))
		}
	}
	return append(checks, l.checkServer(pkg))
}

func (l Launcher) checkPatches(pkg *bundle.Package) part.Check {
	options, err := l.Options()
	if err != nil {
		return graded("patches", "", err, part.Fail)
	}
	report, ok := pkg.UpToDate(options)
	if !ok {
		return part.Check{Name: "patches", Status: part.Warn, Detail: "not up to date", Fix: "run: cloudcli-patch apply"}
	}
	var missing []string
	for _, status := range report.In(bundle.Missing) {
		missing = append(missing, status.ID)
	}
	if len(missing) > 0 {
		install := fmt.Sprintf("npm install -g --prefix %s %s@%s", shellquote.Join(l.Settings.Prefix()), bundle.NPMName, TestedVersion)
		return part.Check{Name: "patches", Status: part.Warn, Detail: "missing: " + strings.Join(missing, ", "), Fix: "update the kit, or run: " + install}
	}
	return graded("patches", fmt.Sprintf("%d features applied", len(report.In(bundle.OK))), nil, part.OK)
}

func (l Launcher) checkLogin(ctx context.Context, pkg *bundle.Package) part.Check {
	hasAccount, err := l.hasAccount(ctx, pkg)
	if hasAccount || err != nil {
		return graded("login", "the account exists", err, part.Fail)
	}
	at, err := wantedAddress(l.Settings)
	if running, ok := runningServer(l.Settings); ok {
		at, err = address{host: running.host, port: running.port}, nil
	}
	var link string
	if err == nil {
		link, err = setupLink(l.Settings, at)
	}
	if err != nil {
		return graded("login", "", err, part.Fail)
	}
	return part.Check{Name: "login", Status: part.Info, Detail: "no account yet", Fix: "while CloudCLI runs, create it at " + link}
}

func (l Launcher) checkServer(pkg *bundle.Package) part.Check {
	dir := stateDir(l.Settings)
	if info, err := os.Stat(dir); err == nil && info.Mode().Perm()&0o077 != 0 {
		return part.Check{Name: "server", Status: part.Warn, Detail: "other accounts can read its login database", Fix: "run: chmod 700 " + shellquote.Join(dir)}
	}
	if running, ok := runningServer(l.Settings); ok {
		return graded("server", fmt.Sprintf("%s (process %d)", running.url, running.pid), l.OutdatedServer(pkg), part.Warn)
	}
	return part.Check{Name: "server", Status: part.Info, Detail: "not running", Fix: "run: cloudcli-start"}
}

// graded is a check that passes with detail, or else gets the status ifBad and the error's hint as its fix.
func graded(name, detail string, err error, ifBad part.Status) part.Check {
	if err == nil {
		return part.Check{Name: name, Status: part.OK, Detail: detail}
	}
	problem, fix, _ := strings.Cut(err.Error(), "\nhint: ")
	return part.Check{Name: name, Status: ifBad, Detail: problem, Fix: strings.ReplaceAll(fix, "\nhint: ", "; ")}
}
