package hub

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// address is loopback, and no setting changes that.
func (c Config) address() string { return fmt.Sprint("127.0.0.1:", c.Port) }

func (c Config) localURL() string { return "http://" + c.address() }

// PublicURL is where a phone reaches the hub: HUB_URL, or else where tailscale
// serves it. Failing both, it is the address on this machine.
func (c Config) PublicURL(ctx context.Context) string {
	if c.URL != "" {
		return c.URL
	}
	url, _ := c.tailscaleURL(ctx)
	return cmp.Or(url, c.localURL())
}

// IsLocal reports whether a URL from PublicURL works on this machine only.
func (c Config) IsLocal(url string) bool { return url == c.localURL() }

// tailscaleURL is "" unless tailscale serve forwards to the hub.
func (c Config) tailscaleURL(ctx context.Context) (url string, funnel bool) {
	return servedAt(askTailscale(ctx, "serve", "status", "--json"), c.Port)
}

func servedAt(status gjson.Result, port int) (url string, funnel bool) {
	for hostPort, site := range status.Get("Web").ForEach {
		if !strings.HasSuffix(strings.TrimSuffix(site.Get("Handlers./.Proxy").Str, "/"), fmt.Sprint(":", port)) {
			continue
		}
		scheme := "https://"
		if _, listens, _ := strings.Cut(hostPort.Str, ":"); status.Get("TCP." + listens + ".HTTP").Bool() {
			scheme = "http://"
		}
		return scheme + strings.TrimSuffix(hostPort.Str, ":443"), status.Get("AllowFunnel").Map()[hostPort.Str].Bool()
	}
	return "", false
}
