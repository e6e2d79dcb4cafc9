package hub

import (
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A machine has this build installed as the hub, in a folder that is all of its PATH.
type machine struct {
	Config
	t   *testing.T
	bin string
}

func newMachine(t *testing.T, environ ...string) machine {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	listener.Close()
	c, err := read(t, fmt.Sprint("HUB_PORT=", listener.Addr().(*net.TCPAddr).Port), "", append(environ, "DATA_DIR="+t.TempDir())...)
	must(t, err)
	m := machine{c, t, t.TempDir()}
	t.Setenv("PATH", m.bin)
	self, err := os.Executable()
	must(t, err)
	must(t, os.Symlink(self, m.path("cloudcli-hub")))
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.bin, name) }

func (m machine) script(name, body string) {
	must(m.t, os.RemoveAll(m.path(name)))
	must(m.t, os.WriteFile(m.path(name), []byte("#!/bin/sh\n"+body+"\n"), 0o700))
}

// tailscale is connected and serves config. Any other command makes it serve the hub on 9443, and is noted in tailscale.changed.
func (m machine) tailscale(config string) {
	m.script("tailscale", fmt.Sprintf(`case "$*" in
		status*) echo '{"BackendState":"Running","Self":{"DNSName":"box.tail1.ts.net."}}' ;;
		"serve status"*) [ -e "$0.changed" ] && echo '%s' || echo '%s' ;;
		*) echo "$*" >"$0.changed" ;;
		esac`, serving(9443, m.LocalURL(), false), config))
}

func serving(port int, target string, funnel bool) string {
	return fmt.Sprintf(`{"TCP":{"%d":{"HTTPS":true}},"AllowFunnel":{"box.tail1.ts.net:%[1]d":%[3]v},`+
		`"Web":{"box.tail1.ts.net:%[1]d":{"Handlers":{"/":{"Proxy":%[2]q}}}}}`, port, target, funnel)
}

// serve runs the hub until the test ends.
func (m machine) serve() {
	served := make(chan error, 1)
	go func() { served <- Serve(m.t.Context(), m.Config, slog.New(slog.DiscardHandler)) }()
	m.t.Cleanup(func() { must(m.t, <-served) })
	agenttest.Eventually(m.t, "the hub", func() bool { return m.CheckRunning(m.t.Context()) == nil })
}

func wantChecks(t *testing.T, checks []part.Check, want ...string) {
	t.Helper()
	if len(checks) != len(want) {
		t.Fatalf("got %+v, want %q", checks, want)
	}
	for i, check := range checks {
		if got := fmt.Sprint(check.Status, " ", check.Detail, " -> ", check.Fix); !regexp.MustCompile(want[i]).MatchString(got) {
			t.Errorf("got %q, want %q", got, want[i])
		}
	}
}

func TestDoctorDescribesTheRunningHub(t *testing.T) {
	m := newMachine(t)
	doctor := func() []part.Check { return Doctor(t.Context(), m.settings, m.bin) }
	wantChecks(t, doctor(), "^info not running")
	m.serve()
	wantChecks(t, doctor(), "^ok ", "^warn none", "^info off .*HUB_NOTIFY")

	m.script("cloudcli-hub", "a newer build")
	m.script("kimi", "")
	m.tailscale(serving(443, m.LocalURL(), true))
	wantChecks(t, doctor(), "^fail .* is not the build", "^ok kimi ", "^fail Funnel.* tailscale funnel --https=443 off$")

	m.DataDir = t.TempDir()
	if err := m.CheckRunning(t.Context()); err == nil || !strings.Contains(err.Error(), "another DATA_DIR") {
		t.Errorf("a code for another folder would be taken to work: %v", err)
	}
}

func TestDoctorSaysWhereTheRunningHubPosts(t *testing.T) {
	m := newMachine(t, "HUB_NOTIFY=slack", "SLACK_REPORT_URL=http://127.0.0.1/triggers/1")
	m.serve()
	wantChecks(t, Doctor(t.Context(), m.settings, m.bin), "^ok ", "", "^ok Slack ")
	edited, err := read(t, fmt.Sprint("HUB_PORT=", m.Port), "", "DATA_DIR="+m.DataDir)
	must(t, err)
	wantChecks(t, Doctor(t.Context(), edited.settings, m.bin), "^ok ", "", "^warn Slack in the running hub, but off .*restart")
}
