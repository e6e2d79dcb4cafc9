// Package burst reads Claude Burst, an optional local gateway, through its log and its
// dashboard. Its shapes change between releases, so a missing or odd field is left out.
// Start with [Find].
package burst

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
)

const maxConfigSize = 1 << 20

type burst struct {
	log
	dashboard
	handoffs handoffs
}

// Find is nil unless Burst is installed. checkpointFile keeps how far its log has been read.
func Find(home, checkpointFile string) gateway.Gateway {
	dir := filepath.Join(home, ".config", "claude-burst")
	if _, err := os.Stat(filepath.Join(dir, "config.json")); err != nil {
		return nil
	}
	noRetry := func(int, []byte) bool { return false }
	return &burst{
		log:       log{file: tail{path: filepath.Join(dir, "metrics.jsonl")}, checkpointFile: checkpointFile},
		dashboard: dashboard{dir: dir, client: httpclient.New(httpclient.Options{Timeout: 4 * time.Second, Transient: noRetry})},
	}
}

func (b *burst) Markers(path string) []gateway.Marker {
	return slices.Concat(b.steps.markers, b.handoffs.in(path))
}

// A server is one of Burst's, by its key in config.json and its default address.
type server struct{ key, listen string }

var (
	dashboardServer = server{"admin_listen", "127.0.0.1:7788"}
	consoleServer   = server{"console_listen", "127.0.0.1:7789"} // a process of its own, which stays up when Burst does not
)

// address is always on this machine: a session's id is not for anywhere else.
func (s server) address(dir string) (string, error) {
	path := filepath.Join(dir, "config.json")
	config, err := textfile.ReadFile(path, maxConfigSize)
	if err != nil {
		return "", err
	}
	if !gjson.ValidBytes(config) {
		return "", fmt.Errorf("%s is not valid JSON", path)
	}
	listen := cmp.Or(gjson.GetBytes(config, s.key).Str, s.listen)
	host, port, err := net.SplitHostPort(listen)
	ip := net.ParseIP(host)
	if host == "" || ip.IsUnspecified() {
		host = "127.0.0.1"
	} else if host != "localhost" && !ip.IsLoopback() {
		host = ""
	}
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || host == "" {
		return "", fmt.Errorf("%s is %q, which is not a port on this machine", s.key, listen)
	}
	return "http://" + net.JoinHostPort(host, port), nil
}
