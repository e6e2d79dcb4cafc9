package harness

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

// unavailable skips the test for want of a tool. In CI it fails it.
func unavailable(t testing.TB, err error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	t.Skip(err)
}

// Tool is the npm prefix of a pinned tool, which is installed if need be. Never write to it.
func Tool(t testing.TB, tool pinned.Tool) string {
	t.Helper()
	dir, err := tool.Dir()
	if err != nil {
		unavailable(t, err)
	}
	return dir
}

// Need is the path of a program from the system's packages, under the first of its names that is found.
func Need(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	unavailable(t, fmt.Errorf("%s is not installed: run \"make tools\"", names[0]))
	return ""
}

var checkout = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(filepath.Dir(strings.TrimSpace(string(out)))), err
})

// Root is the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	root, err := checkout()
	must(t, err)
	return root
}

var builds sync.Map // a command's name -> func() (path string, err error)

// Build is the path of one of the kit's commands, which is built once per run.
func Build(t testing.TB, name string) string {
	t.Helper()
	root := Root(t)
	if name == "cloudcli-start" {
		return filepath.Join(root, "internal", "cloudcli", "launcher", name)
	}
	once, _ := builds.LoadOrStore(name, sync.OnceValues(func() (string, error) { return build(root, name) }))
	path, err := once.(func() (string, error))()
	must(t, err)
	return path
}

// build keeps a checkout's commands in the cache, where go leaves one that is up to date alone.
func build(root, name string) (string, error) {
	cache, err := pinned.CacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, fmt.Sprintf("commands-%.6x", sha256.Sum256([]byte(root))), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Unlock()

	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", path, "./cmd/"+name)
	cmd.Dir, cmd.Env = root, append(os.Environ(), "CGO_ENABLED=0") // as in a release
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", name, err, out)
	}
	return path, nil
}
