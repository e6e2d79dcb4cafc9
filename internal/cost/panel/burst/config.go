package burst

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const maxConfigSize = 1 << 20

// Dir is Burst's folder, and whether Burst is installed.
func Dir(home string) (string, bool) {
	dir := filepath.Join(home, ".config", "claude-burst")
	_, err := os.Stat(filepath.Join(dir, "config.json"))
	return dir, err == nil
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
