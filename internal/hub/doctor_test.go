package hub

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
	"github.com/cloudcli-kit/cloudcli-kit/internal/setup/part"
)

func TestDoctorComparesTheRunningHubWithTheInstalledOne(t *testing.T) {
	t.Setenv("PATH", t.TempDir()) // no tailscale
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	listener.Close()
	c, err := read(t, fmt.Sprint("HUB_PORT=", listener.Addr().(*net.TCPAddr).Port), "", "DATA_DIR="+t.TempDir())
	must(err)
	binDir := t.TempDir()
	installed := filepath.Join(binDir, "cloudcli-hub")
	status := func() part.Status { return Doctor(t.Context(), c.settings, binDir)[0].Status }
	if got := status(); got != part.Info {
		t.Errorf("with no hub: %s", got)
	}

	self, err := os.Executable()
	must(err)
	must(os.Symlink(self, installed))
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- Serve(ctx, c, slog.New(slog.DiscardHandler)) }()
	agenttest.Eventually(t, "doctor to see the hub", func() bool { return status() == part.OK })

	must(os.Remove(installed))
	must(os.WriteFile(installed, []byte("a newer build"), 0o700))
	if got := status(); got != part.Fail {
		t.Errorf("after an upgrade: %s", got)
	}
	stop()
	must(<-served)
}
