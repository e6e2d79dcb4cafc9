// Package tailnet asks the tailscale command for this machine's name, and for what it serves.
package tailnet

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

func ask(ctx context.Context, args ...string) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, "tailscale", args...).Output()
	return gjson.ParseBytes(output), err
}

// Name is this machine's full name on its tailnet, or "" while it is not connected to one.
func Name(ctx context.Context) string {
	status, _ := ask(ctx, "status", "--json", "--peers=false") // most machines have no tailscale
	if status.Get("BackendState").Str != "Running" {
		return ""
	}
	return strings.ToLower(strings.TrimSuffix(status.Get("Self.DNSName").Str, "."))
}

// A NameCache remembers Name. Tailscale can come up after the hub, or rename
// the machine, so another name prompts another look.
type NameCache struct {
	mu     sync.Mutex
	name   string
	looked time.Time
}

// Is reports whether a lower-case host is this machine's name.
func (n *NameCache) Is(host string, now time.Time) bool {
	const betweenLooks = 5 * time.Second
	n.mu.Lock()
	defer n.mu.Unlock()
	if host != n.name && now.Sub(n.looked) >= betweenLooks {
		n.looked = now
		if name := Name(context.Background()); name != "" {
			n.name = name
		}
	}
	return host == n.name
}
