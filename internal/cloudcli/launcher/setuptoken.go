package launcher

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

// setupLink is the address at which the first account can be made. Its token lasts until the server has taken it.
func setupLink(s *settings.Settings, at address) (string, error) {
	file := filepath.Join(stateDir(s), "setup-token")
	saved, _ := os.ReadFile(file)
	token := strings.TrimSpace(string(saved))
	if info, err := os.Stat(file); err != nil || token == "" || info.Mode().Perm() != 0o600 {
		token = rand.Text()
		if err := textfile.WritePrivate(file, []byte(token+"\n")); err != nil {
			return "", fmt.Errorf("save the token for the first login: %w", err)
		}
	}
	if net.ParseIP(at.host).IsUnspecified() {
		at.host = "127.0.0.1"
	}
	return fmt.Sprintf("http://%s/#setup-token=%s", at, url.QueryEscape(token)), nil
}
