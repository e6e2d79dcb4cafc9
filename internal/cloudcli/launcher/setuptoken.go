package launcher

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// setupLink is the address at which the first account can be made. Its token lasts until the server has taken it.
func setupLink(s *settings.Settings, at address) (string, error) {
	file := filepath.Join(stateDir(s), "setup-token")
	saved, _ := os.ReadFile(file)
	token := strings.TrimSpace(string(saved))
	if info, err := os.Stat(file); err != nil || token == "" || info.Mode().Perm() != 0o600 {
		token = rand.Text()
		if err := os.MkdirAll(stateDir(s), 0o700); err != nil {
			return "", err
		}
		if err := renameio.WriteFile(file, []byte(token+"\n"), 0o600, renameio.WithStaticPermissions(0o600)); err != nil {
			return "", fmt.Errorf("save the token for the first login: %w", err)
		}
	}
	if net.ParseIP(at.host).IsUnspecified() {
		at.host = "127.0.0.1"
	}
	return fmt.Sprintf("http://%s/#setup-token=%s", at, url.QueryEscape(token)), nil
}
