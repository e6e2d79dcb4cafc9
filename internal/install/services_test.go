package install

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
)

const unitDir = ".config/systemd/user/"

func TestUnitsAreWrittenOnlyWhenAskedAndForWhatIsInstalled(t *testing.T) {
	m := newMachine(t)
	if _, err := ToWriteUnits(m.s, "linux", nil, false); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("before an install: %v", err)
	}
	m.install(InstallOptions{Without: []string{"cost"}})
	m.want(".config/systemd", "")
	if _, err := ToWriteUnits(m.s, "linux", []string{"cloudcli-cost"}, false); err == nil {
		t.Error("a unit was planned for a command that is left out")
	}

	m.apply(ToWriteUnits(m.s, "linux", nil, false))
	m.install(InstallOptions{})
	got, _ := filepath.Glob(m.path(unitDir + "*"))
	if want := []string{m.path(unitDir + "cloudcli-hub.service"), m.path(unitDir + "cloudcli.service")}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnEditedUnitNeedsForce(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	m.write(unitDir+"cloudcli.service", "mine")
	m.apply(ToWriteUnits(m.s, "linux", nil, false))
	m.want(unitDir+"cloudcli.service", "mine")
	m.apply(ToWriteUnits(m.s, "linux", nil, true))
	m.want(unitDir+"*.bak", "mine")
}

// wantCheck looks for a check with the status whose detail contains text.
func (m *machine) wantCheck(checks []part.Check, status part.Status, text string) {
	m.Helper()
	if !slices.ContainsFunc(checks, func(c part.Check) bool { return c.Status == status && strings.Contains(c.Detail, text) }) {
		m.Errorf("no %s check with %q in %v", status, text, checks)
	}
}

func TestDoctorOnUnits(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	r := m.apply(ToWriteUnits(m.s, "linux", nil, false)).record
	m.write(".profile", `PATH="$HOME/tools"`)
	m.write("tools/node", "")
	m.check(os.Chmod(m.path("tools/node"), 0o755))
	checks := checkUnits(t.Context(), m.s, "linux", r)
	m.wantCheck(checks, part.Info, "cloudcli-cost.timer is not enabled")
	m.wantCheck(checks, part.Warn, "does not find claude")

	r = m.install(InstallOptions{BinDir: m.path("tools")}).record
	m.check(os.Link(m.path("tools/node"), m.path("tools/claude")))
	checks = checkUnits(t.Context(), m.s, "linux", r)
	m.wantCheck(checks, part.Warn, "cloudcli.service was written for other folders")
	m.wantCheck(checks, part.OK, "finds node and claude")
}

func TestDoctorOnFiles(t *testing.T) {
	m := newMachine(t)
	m.wantCheck(Doctor(t.Context(), m.s, "linux"), part.Fail, "none is on record")
	r := m.install(InstallOptions{}).record
	m.wantCheck(checkFiles(r), part.OK, m.path("bin"))

	m.check(os.Remove(m.path("bin/cloudcli-patch")))
	m.check(os.Chmod(m.path("bin/cloudcli-hub"), 0o644))
	m.write("bin/cloudcli-start", "edited")
	m.write(".config/cloudcli/options", "")
	m.check(os.Chmod(m.s.OptionsFile(), 0o644))
	r.Version = "v0.0.1"
	m.wantCheck(checkFiles(r), part.Fail, "cloudcli-patch: no such file")
	m.wantCheck(checkFiles(r), part.Fail, "cloudcli-hub is not executable")
	m.wantCheck(checkFiles(r), part.Warn, "cloudcli-start has changed")
	m.wantCheck(checkFiles(r), part.Warn, "v0.0.1 is installed")
	m.wantCheck(checkPrivacy(m.s), part.Warn, "options is open")

	if r = m.install(InstallOptions{}).record; checkFiles(r)[0].Status != part.OK {
		t.Errorf("installing again left %v", checkFiles(r))
	}
}
