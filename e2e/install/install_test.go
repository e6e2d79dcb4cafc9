// Package install_test installs the kit each way that a user can, in homes with a space in their path.
package install_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const releaseVersion = "v0.0.1-test"

func TestMain(m *testing.M) { harness.Main(m) }

// release is the folder of an unpacked archive from "make dist", whose checksum is right.
var release = harness.Shared(func(t testing.TB) string {
	home := harness.NewHomeNamed(t, "my downloads")
	useGo(t, home)
	home.MustRun(t, "make", "-C", harness.Root(t), "dist", "DIST="+home.Project,
		"VERSION="+releaseVersion, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	home.MustRun(t, "shasum", "--check", "SHA256SUMS")
	name := strings.Join([]string{"cloudcli-kit", releaseVersion, runtime.GOOS, runtime.GOARCH}, "_")
	home.MustRun(t, "tar", "-xzf", name+".tar.gz")
	return filepath.Join(home.Project, name)
})

func releaseInstaller(t testing.TB) string { return filepath.Join(release(t), "install.sh") }

// useGo lends the home this machine's Go with its caches, and no network.
func useGo(t testing.TB, home *harness.Home) {
	t.Helper()
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths := strings.Split(string(out), "\n")
	home.PrependPath(filepath.Join(paths[0], "bin"))
	home.Env["GOCACHE"], home.Env["GOMODCACHE"], home.Env["GOPROXY"] = paths[1], paths[2], "off"
	home.MustRun(t, "go", "telemetry", "off")

	download := exec.Command("go", "list", "-deps", "./cmd/...")
	download.Dir = harness.Root(t)
	if out, err := download.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// newHome has claude and a stock CloudCLI, which spares each test the minutes that npm takes.
func newHome(t testing.TB) (*harness.Home, *mockapi.Server) {
	t.Helper()
	home, api := harness.NewHomeNamed(t, "my home"), mockapi.Start(t)
	home.UseClaude(t, api)
	home.AddCloudCLI(t)
	for _, name := range []string{"PORT", "HUB_PORT"} {
		home.Env[name] = strconv.Itoa(harness.FreePort(t))
	}
	return home, api
}

func wantPatched(t *testing.T, server *harness.Server, want bool) {
	t.Helper()
	_, page := server.Do(t, "GET", "/", nil)
	for _, sign := range []string{"importmap", "ide-theme"} {
		if strings.Contains(page, sign) != want {
			t.Errorf("want patched = %v, going by %q in:\n%s", want, sign, page)
		}
	}
}

func wantText(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("want %q in:\n%s", text, output)
		}
	}
}

// checksums maps each path under dir to a checksum of the file, or to its type.
func checksums(t *testing.T, dir string) map[string]string {
	t.Helper()
	sums := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		sums[name] = entry.Type().String()
		if entry.Type().IsRegular() {
			data, err := os.ReadFile(filepath.Join(dir, name))
			sums[name] = fmt.Sprintf("%.8x", sha256.Sum256(data))
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sums
}
