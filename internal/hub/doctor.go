package hub

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/web"
	"github.com/cloudcli-kit/cloudcli-kit/internal/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/setup/part"
)

// buildOf identifies an executable by its start, where Go puts a hash of the whole.
func buildOf(executable string) (string, error) {
	const buildIDWithin = 32 << 10
	file, err := os.Open(executable)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, io.LimitReader(file, buildIDWithin))
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), err
}

// Doctor checks the hub's settings, and that the running hub is the one installed in binDir.
func Doctor(ctx context.Context, s *settings.Settings, binDir string) []part.Check {
	c, err := ReadConfig(s)
	if err != nil {
		return []part.Check{{Name: "hub", Status: part.Fail, Detail: err.Error()}}
	}
	health, running := c.Health(ctx)
	if !running {
		return []part.Check{{Name: "hub", Status: part.Info, Detail: "not running at " + c.localURL(), Fix: "run cloudcli-hub"}}
	}
	checks := []part.Check{checkBuild(health, filepath.Join(binDir, "cloudcli-hub"), c.localURL()), checkAgents()}
	if url, funnel := c.tailscaleURL(ctx); funnel {
		checks = append(checks, part.Check{
			Name: "hub address", Status: part.Fail, Detail: url + " is published to the internet by Funnel",
			Fix: "tailscale serve --bg --https=9443 " + c.localURL() + ", after tailscale funnel reset",
		})
	} else if url != "" {
		checks = append(checks, part.Check{Name: "hub address", Status: part.OK, Detail: url})
	}
	return checks
}

// Health asks the hub on this Config's port.
func (c Config) Health(ctx context.Context) (health web.Health, running bool) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.localURL()+"/healthz", nil)
	if err != nil {
		return health, false
	}
	// Not the retrying client: a refused connection is the answer.
	reply, err := httpclient.Do(&http.Client{Timeout: 5 * time.Second}, request, 1<<10)
	return health, err == nil && json.Unmarshal(reply.Body, &health) == nil && health.Build != ""
}

func checkBuild(health web.Health, installed, url string) part.Check {
	switch build, err := buildOf(installed); {
	case err != nil:
		return part.Check{Name: "hub", Status: part.Warn, Detail: "running, but " + err.Error(), Fix: "cloudcli-kit install"}
	case build != health.Build:
		return part.Check{
			Name: "hub", Status: part.Fail, Fix: "restart cloudcli-hub",
			Detail: fmt.Sprintf("the hub at %s (%s) is not the build in %s", url, health.Version, installed),
		}
	}
	return part.Check{Name: "hub", Status: part.OK, Detail: "the installed build is running at " + url}
}

func checkAgents() part.Check {
	var found []string
	for _, name := range builtIn {
		if _, err := child.Find(name); err == nil {
			found = append(found, name)
		}
	}
	if len(found) == 0 {
		return part.Check{Name: "hub agents", Status: part.Warn, Detail: "none on the PATH", Fix: "install claude, kimi or qwen, and sign in"}
	}
	return part.Check{Name: "hub agents", Status: part.OK, Detail: strings.Join(found, ", ")}
}
