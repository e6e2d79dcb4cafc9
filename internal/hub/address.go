package hub

import (
	"cmp"
	"context"
	"fmt"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/tailnet"
)

// address is loopback, and no setting changes that.
func (c Config) address() string { return fmt.Sprint("127.0.0.1:", c.Port) }

// LocalURL is the hub's address on this machine.
func (c Config) LocalURL() string { return "http://" + c.address() }

// PublicURL is where a phone reaches the hub: HUB_URL, or else where tailscale
// serves it. Failing both, it is LocalURL.
func (c Config) PublicURL(ctx context.Context) string {
	if c.URL != "" {
		return c.URL
	}
	return cmp.Or(c.tailnetURL(ctx), c.LocalURL())
}

// tailnetURL is "" unless tailscale says that it serves the hub.
func (c Config) tailnetURL(ctx context.Context) string {
	mappings, _ := tailnet.Mappings(ctx, c.Port)
	return tailnet.URL(mappings)
}
