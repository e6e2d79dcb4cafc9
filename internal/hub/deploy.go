package hub

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/units"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/tailnet"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/web"
)

// DefaultTailnetPort leaves 443 to whatever else the machine serves.
const DefaultTailnetPort = 9443

const (
	startPatience = 30 * time.Second
	stopPatience  = 3 * time.Second // a hub closes its port as soon as it is told to stop
)

// A Deployment says how to make the hub a service.
type Deployment struct {
	GOOS       string
	Executable string // the build that must end up running, with cloudcli-kit beside it
	// TailnetPort is where tailscale is to serve the hub, unless it does already. 0 leaves Tailscale alone.
	TailnetPort int
	// Progress gets each command that is run, and its output.
	Progress io.Writer
}

// Deploy writes and restarts the service, proves which build answers, and only
// then has tailscale serve it. The checks describe the result.
func (c Config) Deploy(ctx context.Context, d Deployment) ([]part.Check, error) {
	binDir := filepath.Dir(d.Executable)
	// The kit keeps the record that uninstall goes by. Its advice is for enabling the unit by hand.
	if output, err := exec.CommandContext(ctx, filepath.Join(binDir, "cloudcli-kit"), "units", units.Hub.Name).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("write the service's unit: %w\n%s", err, output)
	}
	unit := units.Hub.For(d.GOOS, c.settings, binDir)
	before, _ := c.health(ctx, c.address())
	if err := d.run(ctx, unit.Restart); err != nil {
		return nil, fmt.Errorf("start the service: %w\nhint: where there is no service manager, run cloudcli-hub itself", err)
	}
	health, err := c.awaitRestart(ctx, before, unit)
	if err != nil {
		return nil, err
	}
	checks := []part.Check{c.checkOwn(health, d.Executable, "install this build with cloudcli-kit install, and deploy again")}
	if checks[0].Status != part.OK {
		return checks, nil
	}
	checks = append(checks, checkAgents(health), c.checkNotifications(health))
	if d.GOOS == "linux" && stopsAtLogout(ctx) {
		checks = append(checks, part.Check{
			Name: "hub service", Status: part.Warn, Detail: "it stops when you log out", Fix: "run: " + units.EnableLinger,
		})
	}
	return slices.Concat(checks, c.serveOnTailnet(ctx, d), c.checkAddresses(ctx)), nil
}

// stopsAtLogout is systemd's default for a user's services.
func stopsAtLogout(ctx context.Context) bool {
	output, _ := exec.CommandContext(ctx, "loginctl", "show-user", "--property=Linger", strconv.Itoa(os.Getuid())).Output()
	return strings.TrimSpace(string(output)) == "Linger=no"
}

func (d Deployment) run(ctx context.Context, script string) error {
	fmt.Fprintln(d.Progress, "+", script)
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", script)
	cmd.Stdout, cmd.Stderr = d.Progress, d.Progress
	return cmd.Run()
}

// awaitRestart waits for a hub other than the one that answered before.
func (c Config) awaitRestart(ctx context.Context, before web.Health, unit units.Unit) (web.Health, error) {
	for began := time.Now(); ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		switch health, running := c.health(ctx, c.address()); {
		case running && !health.Started.Equal(before.Started):
			return health, nil
		case running && time.Since(began) > stopPatience:
			return health, fmt.Errorf("the hub at %s is not the service\nhint: stop it and deploy again, or set a free HUB_PORT in %s",
				c.LocalURL(), c.settings.OptionsFile())
		case time.Since(began) > startPatience:
			return health, fmt.Errorf("the service does not answer at %s\nhint: it reads %s and your profile, not this shell's variables; for its log, run: %s",
				c.LocalURL(), c.settings.OptionsFile(), unit.Log)
		}
	}
	return web.Health{}, ctx.Err()
}

// serveOnTailnet makes no second mapping, and replaces nobody else's. It has a check only if it ends with none.
func (c Config) serveOnTailnet(ctx context.Context, d Deployment) []part.Check {
	unserved := func(status part.Status, detail, fix string) []part.Check {
		return []part.Check{{Name: "hub address", Status: status, Detail: detail, Fix: fix}}
	}
	if d.TailnetPort == 0 {
		return nil
	}
	if tailnet.Name(ctx) == "" {
		return unserved(part.Info, "this machine only: tailscale is not on the PATH, or not connected", "for a phone, sign in to Tailscale and deploy again")
	}
	mappings, err := tailnet.Mappings(ctx, c.Port)
	if err != nil {
		return unserved(part.Fail, err.Error(), "run: tailscale serve status")
	}
	mappings = slices.DeleteFunc(mappings, func(m tailnet.Mapping) bool { return m.Foreground })
	if tailnet.URL(mappings) != "" {
		return nil
	}
	if slices.ContainsFunc(mappings, func(m tailnet.Mapping) bool { return m.Port == d.TailnetPort && m.Others }) {
		return unserved(part.Fail, fmt.Sprintf("tailscale serves something else on port %d", d.TailnetPort), "choose another with --https")
	}
	// Where the tailnet has HTTPS off, tailscale can say so and still exit 0.
	if d.run(ctx, c.ServeCommand(d.TailnetPort)) != nil || c.tailnetURL(ctx) == "" {
		return unserved(part.Fail, "tailscale does not serve the hub", "do what tailscale says above, and deploy again")
	}
	return nil
}

// ServeCommand has tailscale serve the hub on a port of the tailnet.
func (c Config) ServeCommand(port int) string {
	return fmt.Sprintf("tailscale serve --bg --https=%d %s", port, c.LocalURL())
}
