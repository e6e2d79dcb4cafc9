package hub

import (
	"os"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
)

type onWrite func(text string)

func (f onWrite) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}

// deploy has a service manager that calls restart when it is told to.
func (m machine) deploy(restart func()) ([]part.Check, error) {
	m.script("cloudcli-kit", `[ "$*" = "units cloudcli-hub" ]`)
	m.script("systemctl", `[ "$2" != restart ] || echo restarting`)
	progress := onWrite(func(text string) {
		if strings.Contains(text, "restarting") {
			restart()
		}
	})
	return m.Deploy(m.t.Context(), Deployment{GOOS: "linux", Executable: m.path("cloudcli-hub"), TailnetPort: 9443, Progress: progress})
}

func TestDeployServesTheHubOnceAndOnlyWhenItIsThisBuild(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(machine)
		want    []string
		serves  bool
	}{
		"no tailscale": {func(machine) {}, []string{"^ok", "", "^info off", "^info this machine only"}, false},
		"first time":   {func(m machine) { m.tailscale("{}") }, []string{"^ok", "", "^info off", "^ok https://box.tail1.ts.net:9443 "}, true},
		"served already": {
			func(m machine) { m.tailscale(serving(443, m.LocalURL(), false)) }, []string{"^ok", "", "^info off", "^ok https://box.tail1.ts.net "}, false,
		},
		"port taken": {
			func(m machine) { m.tailscale(serving(9443, "http://127.0.0.1:3001", false)) }, []string{"^ok", "", "^info off", "^fail .*--https"}, false,
		},
		"root taken, hub below it": {
			func(m machine) {
				m.tailscale(strings.Replace(serving(9443, m.LocalURL(), false), `"/":`, `"/":{"Path":"/srv/www"},"/hub":`, 1))
			},
			[]string{"^ok", "", "^info off", "^fail .*--https"}, false,
		},
		"what is served is unknown": {
			func(m machine) { m.tailscale("{}'; exit 1; echo '") }, []string{"^ok", "", "^info off", "^fail tailscale does not say"}, false,
		},
		"no lingering": {
			func(m machine) { m.script("loginctl", "echo Linger=no") }, []string{"^ok", "", "^info off", "^warn .*enable-linger", "^info"}, false,
		},
		"tailscale declines": {
			func(m machine) {
				m.script("tailscale", `[ "$1" != status ] || echo '{"BackendState":"Running","Self":{"DNSName":"box."}}'`)
			},
			[]string{"^ok", "", "^info off", "^fail tailscale does not serve"}, false,
		},
		"another build": {
			func(m machine) { m.tailscale("{}"); m.script("cloudcli-hub", "a newer build") }, []string{"^fail .* is not the build"}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			c.prepare(m)
			checks, err := m.deploy(m.serve)
			must(t, err)
			wantChecks(t, checks, c.want...)
			changed, _ := os.ReadFile(m.path("tailscale.changed"))
			if served := string(changed) == "serve --bg --https=9443 "+m.LocalURL()+"\n"; served != c.serves {
				t.Errorf("tailscale was told %q", changed)
			}
		})
	}
}

func TestDeployDoesNotTakeAHubStartedByHandForTheService(t *testing.T) {
	m := newMachine(t)
	m.serve()
	if _, err := m.deploy(func() {}); err == nil || !strings.Contains(err.Error(), "is not the service") {
		t.Error(err)
	}
}
