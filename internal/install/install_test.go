package install

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPlanningWritesNothing(t *testing.T) {
	m := newMachine(t)
	changes, err := ToInstall(m.s, InstallOptions{From: m.from})
	m.check(err)
	if len(changes.Steps) == 0 || len(m.tree()) > 0 {
		t.Errorf("%d steps, and the home holds %d paths", len(changes.Steps), len(m.tree()))
	}
}

func TestInstallingTwiceTakesNoStep(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	if changes := m.install(InstallOptions{}); len(changes.Steps)+len(changes.Advice) > 0 {
		t.Errorf("got %v and %v", changes.Steps, changes.Advice)
	}
	if info, _ := os.Stat(m.s.DataDir()); info.Mode().Perm() != 0o700 {
		t.Errorf("the data folder has mode %v", info.Mode())
	}
}

func TestUpdateCopiesOnlyWhatTheKitDidNotWrite(t *testing.T) {
	m := newMachine(t)
	m.write("bin/cloudcli-cost", "the shell launcher's script")
	m.install(InstallOptions{})
	m.build("second build")
	m.install(InstallOptions{})

	m.want("bin/cloudcli-cost", "second build")
	m.want("bin/*.bak", "the shell launcher's script")
	if info, _ := os.Stat(m.path("bin/cloudcli-cost")); info.Mode() != 0o755 {
		t.Errorf("the command has mode %v", info.Mode())
	}
}

func TestALinkedCommandIsReplacedAndItsTargetSpared(t *testing.T) {
	m := newMachine(t)
	m.write("clone/cost", "theirs")
	m.check(os.Mkdir(m.path("bin"), 0o755))
	m.check(os.Symlink(m.path("clone/cost"), m.path("bin/cloudcli-cost")))
	m.install(InstallOptions{})
	m.want("clone/cost", "theirs")
	m.want("bin/cloudcli-cost", "first build")
}

func TestStylesheetIsSeededOnce(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	seeded := m.tree()[themePath]
	if !strings.Contains(seeded, "--primary") {
		t.Fatalf("seeded %.100q", seeded)
	}

	for _, edit := range []string{"mine", "mine again"} {
		m.write(themePath, edit)
		m.install(InstallOptions{})
		m.want(themePath, edit)
		m.install(InstallOptions{Force: true})
		m.want(themePath, seeded)
	}
	if copies, _ := filepath.Glob(m.path(themePath + ".2*.bak")); len(copies) != 2 {
		t.Errorf("two edits left the copies %q", copies)
	}

	m.check(os.Remove(m.path(themePath)))
	m.install(InstallOptions{})
	m.want(themePath, "")
	m.install(InstallOptions{Force: true})
	m.want(themePath, seeded)
}

func TestForceWritesThroughALinkedStylesheet(t *testing.T) {
	m := newMachine(t)
	m.write("dotfiles/theme.css", "mine")
	m.check(os.MkdirAll(m.s.ConfDir(), 0o755))
	m.check(os.Symlink(m.path("dotfiles/theme.css"), m.path(themePath)))
	m.install(InstallOptions{Force: true})
	m.want(themePath+".*.bak", "mine")
	if m.tree()["dotfiles/theme.css"] == "mine" {
		t.Error("the link was replaced, not its target")
	}
}

func TestLeavingAPartOutRemovesIt(t *testing.T) {
	for name, paths := range map[string][]string{
		"cost":     {"bin/cloudcli-cost", ".claude-code-ui"},
		"slack":    {"bin/cloudcli-slack-report", ".claude/skills/reporting-to-slack"},
		"panel":    {"bin/cloudcli-panel", ".claude/skills/cloudcli-panel"},
		"handover": {".claude/skills/cloudcli-handover"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.install(InstallOptions{})
			with := m.tree()
			m.install(InstallOptions{Without: []string{name}})
			for _, path := range paths {
				if with[path] == "" {
					t.Errorf("%s was not installed", path)
				}
				m.want(path, "")
			}
			m.want("bin/cloudcli-kit", "first build")
		})
	}
}

func TestBinDirMovesAndIsRemembered(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	changes := m.install(InstallOptions{BinDir: m.path("my tools")})
	if !strings.Contains(strings.Join(changes.Advice, "\n"), "export PATH='"+m.path("my tools")+"'") {
		t.Errorf("the advice is %q", changes.Advice)
	}
	m.build("second build")
	m.install(InstallOptions{})
	m.want("bin", "")
	m.want("my tools/cloudcli-kit", "second build")
}

func TestAnotherNameForTheSameBinDirLosesNothing(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	m.check(os.Symlink("bin", m.path("tools")))
	m.install(InstallOptions{BinDir: m.path("tools")})
	m.want("bin/cloudcli-kit", "first build")
	m.uninstall(false)
	m.want("bin/*", "")
}

func TestAMissingCommandStopsThePlan(t *testing.T) {
	m := newMachine(t)
	m.check(os.Remove(filepath.Join(m.from, "cloudcli-cost")))
	if _, err := ToInstall(m.s, InstallOptions{From: m.from}); !errors.Is(err, ErrCommandMissing) || !strings.Contains(err.Error(), "--no-cost") {
		t.Errorf("got %v", err)
	}
	m.install(InstallOptions{Without: []string{"cost"}})
}

func TestAFailedInstallCanBeUninstalled(t *testing.T) {
	m := newMachine(t)
	changes, err := ToInstall(m.s, InstallOptions{From: m.from})
	m.check(err)
	m.write(".config", "in the way")
	if err := changes.Apply(t.Context(), func(Step) {}); err == nil || !strings.Contains(err.Error(), "ide-theme.css") {
		t.Fatalf("got %v", err)
	}
	m.uninstall(false)
	if tree := m.tree(); len(tree) != 1 {
		t.Errorf("left %q", tree)
	}
}

func TestADoubtfulRecordIsRefused(t *testing.T) {
	m := newMachine(t)
	for text, cause := range map[string]string{`{"format":2}`: "newer kit", `{"for`: "delete it"} {
		m.write(".local/share/cloudcli/install.json", text)
		if _, err := ToUninstall(m.s, "linux", true); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
