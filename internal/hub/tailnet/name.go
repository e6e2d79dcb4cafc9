package hub

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// askTailscale gives nothing if tailscale is missing or down, as on most machines.
func askTailscale(ctx context.Context, args ...string) gjson.Result {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	output, _ := exec.CommandContext(ctx, "tailscale", args...).Output()
	return gjson.ParseBytes(output)
}

// A tailnetName is this machine's own name under ts.net. Tailscale can come up
// after the hub, or rename the machine, so another name prompts another look.
type tailnetName struct {
	mu     sync.Mutex
	name   string
	looked time.Time
}

func (n *tailnetName) is(host string, now time.Time) bool {
	const betweenLooks = 5 * time.Second
	if !strings.HasSuffix(host, ".ts.net") {
		return false
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if host != n.name && now.Sub(n.looked) >= betweenLooks {
		n.looked = now
		if name := askTailscale(context.Background(), "status", "--json", "--peers=false").Get("Self.DNSName").Str; name != "" {
			n.name = strings.ToLower(strings.TrimSuffix(name, "."))
		}
	}
	return host == n.name
}
