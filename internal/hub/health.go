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
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/version"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/web"
)

// ownHealth describes this process. The data folder must exist.
func (c Config) ownHealth() (web.Health, error) {
	executable, err := os.Executable()
	if err != nil {
		return web.Health{}, err
	}
	build, err := buildOf(executable)
	return web.Health{OK: true, Version: version.String(), Build: build, Folder: c.folderID(), Started: time.Now(), Notifies: c.notifies()}, err
}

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

func (c Config) folderID() string {
	dir, _ := filepath.EvalSymlinks(c.DataDir) // one that does not exist matches no running hub
	hash := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%x", hash[:4])
}

// health asks the hub on this Config's port, as a browser at host would.
func (c Config) health(ctx context.Context, host string) (health web.Health, answers bool) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.LocalURL()+"/healthz", nil)
	if err != nil {
		return health, false
	}
	request.Host = host
	// Not the retrying client: a refused connection is the answer.
	reply, err := httpclient.Do(&http.Client{Timeout: 10 * time.Second}, request, 64<<10)
	return health, err == nil && json.Unmarshal(reply.Body, &health) == nil && health.Build != ""
}

// CheckRunning says why a pairing code would not work now.
func (c Config) CheckRunning(ctx context.Context) error {
	health, running := c.health(ctx, c.address())
	if !running {
		return fmt.Errorf("no hub is running at %s: start cloudcli-hub first", c.LocalURL())
	}
	return c.checkFolder(health)
}

func (c Config) checkFolder(health web.Health) error {
	if health.Folder != c.folderID() {
		return fmt.Errorf("the hub at %s does not use %s: it is another account's, or has another DATA_DIR", c.LocalURL(), c.DataDir)
	}
	return nil
}
