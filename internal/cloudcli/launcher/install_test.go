package launcher

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// This npm leaves a package that looks whole, and fails while the file "offline" exists.
const npm = `#!/bin/sh
echo "$*" >> "$HOME/calls"
mkdir -p "$4/lib/node_modules/@cloudcli-ai/cloudcli"
echo '{"name":"@cloudcli-ai/cloudcli","version":"1.37.3"}' > "$4/lib/node_modules/@cloudcli-ai/cloudcli/package.json"
test ! -e "$HOME/offline"
`

func TestAnInstallThatBrokeOffIsDoneAgainAndOnlyOnce(t *testing.T) {
	home := t.TempDir()
	for name, text := range map[string]string{"npm": npm, "offline": ""} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", home+":"+os.Getenv("PATH"))
	l := Launcher{Settings: settings.FromEnviron([]string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}), Progress: io.Discard}

	if _, err := l.Install(t.Context()); err == nil || !strings.Contains(err.Error(), "hint:") {
		t.Fatalf("a failed npm: %v", err)
	}
	if _, err := l.Open(); !errors.Is(err, bundle.ErrNotInstalled) {
		t.Fatalf("half an install opens: %v", err)
	}

	if err := os.Remove(filepath.Join(home, "offline")); err != nil {
		t.Fatal(err)
	}
	if err := exec.Command("env", "HOME="+home, "npm", "install", "-g", "--prefix", l.Settings.Prefix()).Run(); err != nil {
		t.Fatal(err)
	}
	if _, err := l.Open(); err != nil {
		t.Fatalf("an install by hand after the failure: %v", err)
	}

	// A launcher that was killed leaves its mark.
	if err := os.WriteFile(l.unfinishedMark(), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	var launchers sync.WaitGroup
	for range 3 {
		launchers.Go(func() {
			if _, err := l.Install(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	launchers.Wait()
	if calls, _ := os.ReadFile(filepath.Join(home, "calls")); strings.Count(string(calls), "cloudcli@"+TestedVersion) != 2 {
		t.Errorf("npm was run as:\n%s", calls)
	}
}
