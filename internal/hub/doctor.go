package hub

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/tailnet"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/web"
)

// Doctor checks the hub's settings, that the running hub is the one installed in binDir, and who can reach it.
func Doctor(ctx context.Context, s *settings.Settings, binDir string) []part.Check {
	c, err := ReadConfig(s)
	if err != nil {
		return []part.Check{{Name: "hub", Status: part.Fail, Detail: err.Error()}}
	}
	health, running := c.health(ctx, c.address())
	if !running {
		return []part.Check{{Name: "hub", Status: part.Info, Detail: "not running at " + c.LocalURL(), Fix: "run: cloudcli-hub"}}
	}
	own := c.checkOwn(health, filepath.Join(binDir, "cloudcli-hub"), "restart it, or for a service run: cloudcli-hub deploy")
	checks := []part.Check{own, checkAgents(health)}
	if own.Status == part.OK { // an older build does not say where it posts
		checks = append(checks, c.checkNotifications(health))
	}
	return append(checks, c.checkAddresses(ctx)...)
}

// checkOwn tests that the running hub has this Config's folder and an executable's build.
func (c Config) checkOwn(health web.Health, executable, buildFix string) part.Check {
	if err := c.checkFolder(health); err != nil {
		return part.Check{Name: "hub", Status: part.Fail, Detail: err.Error(), Fix: "set DATA_DIR, or a free HUB_PORT, in " + c.settings.OptionsFile()}
	}
	switch build, err := buildOf(executable); {
	case err != nil:
		return part.Check{Name: "hub", Status: part.Warn, Detail: "running, but " + err.Error(), Fix: "run: cloudcli-kit install"}
	case build != health.Build:
		detail := fmt.Sprintf("the hub at %s (%s) is not the build in %s", c.LocalURL(), health.Version, executable)
		return part.Check{Name: "hub", Status: part.Fail, Detail: detail, Fix: buildFix}
	}
	return part.Check{Name: "hub", Status: part.OK, Detail: "the installed build is running at " + c.LocalURL()}
}

// checkAgents goes by the running hub, whose PATH need not be this process's.
func checkAgents(health web.Health) part.Check {
	if len(health.Agents) == 0 {
		return part.Check{
			Name: "hub agents", Status: part.Warn, Detail: "none on the hub's PATH",
			Fix: "install one of " + strings.Join(builtInNames(), ", ") + ", and sign in; a service gets its PATH from your login shell",
		}
	}
	return part.Check{Name: "hub agents", Status: part.OK, Detail: strings.Join(health.Agents, ", ")}
}

// checkNotifications goes by the running hub too, which read its settings when it started.
func (c Config) checkNotifications(health web.Health) part.Check {
	check := part.Check{Name: "hub notifications", Status: part.OK, Detail: cmp.Or(health.Notifies, "off")}
	switch wanted := c.notifies(); {
	case wanted != health.Notifies:
		check.Status, check.Detail = part.Warn, check.Detail+" in the running hub, but "+cmp.Or(wanted, "off")+" in your settings"
		check.Fix = "put the settings in " + c.settings.OptionsFile() + ", and restart the hub"
	case wanted == "":
		check.Status, check.Fix = part.Info, "to turn them on, set HUB_NOTIFY to slack or telegram, or set DISCORD_WEBHOOK_URL"
	}
	return check
}

func (c Config) checkAddresses(ctx context.Context) (checks []part.Check) {
	mappings, _ := tailnet.Mappings(ctx, c.Port) // a tailscale that is missing or down serves nothing
	for _, m := range mappings {
		check := part.Check{Name: "hub address", Status: part.OK, Detail: m.URL}
		switch _, host, _ := strings.Cut(m.URL, "://"); {
		case m.Forwards && m.Funnel:
			check.Status, check.Detail = part.Fail, fmt.Sprintf("Funnel publishes the hub to the internet, on port %d", m.Port)
			if check.Fix = "run: tailscale funnel " + m.Flag + " off"; m.Foreground {
				check.Fix = "end the tailscale funnel command that is running"
			}
		case m.URL == "":
			continue
		case !c.answersTo(ctx, host):
			check.Status, check.Detail = part.Fail, "the hub refuses "+m.URL+", as it cannot ask tailscale for this machine's name"
			check.Fix = "set HUB_URL to that address in " + c.settings.OptionsFile() + ", and restart the hub"
		}
		checks = append(checks, check)
	}
	return checks
}

func (c Config) answersTo(ctx context.Context, host string) bool {
	_, answers := c.health(ctx, host)
	return answers
}
