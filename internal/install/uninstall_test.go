package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/mod"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/tab"
)

const claudeSettingsPath = ".claude/settings.json"

var opusPin = map[string]string{"ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus-5"}

func TestUninstallLeavesTheHomeAsItWas(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"empty":          {},
		"empty settings": {claudeSettingsPath: "{ }"},
		"lived in": {
			"bin/other":                    "x",
			".claude/skills/mine/SKILL.md": "x",
			".claude/plugins/data/other/x": "x",
			claudeSettingsPath:             "{\r\n\t\"z\": 1,\r\n\t\"env\": { }\r\n}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			for path, text := range files {
				m.write(path, text)
			}
			before := m.tree()

			m.install(InstallOptions{})
			m.apply(ToWriteUnits(m.s, "linux", nil, false))
			m.apply(ToPin(m.s, opusPin))
			if !strings.Contains(m.tree()[claudeSettingsPath], `"claude-opus-5"`) {
				t.Error("nothing was pinned")
			}
			m.apply(ToPin(m.s, map[string]string{"ANTHROPIC_DEFAULT_HAIKU_MODEL": "claude-haiku-4-5"}))
			for _, path := range tab.Generated(m.s) {
				m.check(os.WriteFile(path, nil, 0o600))
			}
			if name == "lived in" {
				m.check(os.Mkdir(mod.Plugin.DataDir(m.s), 0o755)) // as Claude Code does
			}
			m.uninstall(false)
			if diff := cmp.Diff(before, m.tree()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOnlyPurgeRemovesWhatIsTheUsers(t *testing.T) {
	theirs := []string{
		themePath, ".config/cloudcli/options", ".config/cloudcli/models.json",
		".config/cloudcli/panel.json", ".config/cloudcli/hub-agents.json",
		".local/share/cloudcli/ledger/calls", ".claude/skills/reporting-to-slack/SKILL.md",
	}
	for name, left := range map[string]string{"plain": "mine", "purge": ""} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.install(InstallOptions{})
			for _, path := range append(theirs, ".config/cloudcli/notes.txt", ".cloudcli/auth.db", ".cache/cloudcli/x") {
				m.write(path, "mine")
			}
			m.uninstall(name == "purge")
			for _, path := range theirs {
				m.want(path, left)
			}
			m.want(".config/cloudcli/notes.txt", "mine")
			m.want(".cloudcli/auth.db", "mine")
			m.want(".cache/cloudcli", "")
			m.want("bin", "")
		})
	}
}

func TestACacheInTheDataFolderIsKept(t *testing.T) {
	m := newMachine(t, "XDG_DATA_HOME=~/xdg", "XDG_CACHE_HOME=~/xdg")
	m.install(InstallOptions{})
	m.write("xdg/cloudcli/usage.db", "mine")
	m.uninstall(false)
	m.want("xdg/cloudcli/usage.db", "mine")
}

func TestPinSparesTheUsersValuesBothWays(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	m.write(claudeSettingsPath, `{"env":{"A":"mine"}}`)
	m.apply(ToPin(m.s, map[string]string{"A": "a", "B": "b", "C": "c"}))
	m.want(claudeSettingsPath, `{"env":{"A":"mine","B": "b","C": "c"}}`)
	m.want(".local/share/cloudcli/claude-settings.json.*.bak", `{"env":{"A":"mine"}}`)

	m.write(claudeSettingsPath, `{"env":{"A":"mine","B":"changed","C":"c"},"later":1}`)
	m.uninstall(false)
	m.want(claudeSettingsPath, `{"env":{"A":"mine","B":"changed"},"later":1}`)
}

func TestSpoiltSettingsDoNotHoldUpUninstall(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	m.write(claudeSettingsPath, "{}")
	m.apply(ToPin(m.s, opusPin))
	m.write(claudeSettingsPath, "{,")
	if _, err := ToPin(m.s, opusPin); err == nil {
		t.Error("an invalid file was taken")
	}
	m.uninstall(false)
	m.want(claudeSettingsPath, "{,")
	m.want(".local/share/cloudcli/claude-settings.json.*.bak", "{}")
	m.want("bin", "")
}

func TestUninstallDisablesTheUnitsThatItRemoves(t *testing.T) {
	m := newMachine(t)
	m.install(InstallOptions{})
	m.apply(ToWriteUnits(m.s, "linux", []string{"cloudcli"}, false))
	link := m.path(".config/systemd/user/default.target.wants/cloudcli.service")
	m.check(os.Mkdir(filepath.Dir(link), 0o755))
	m.check(os.Symlink("../cloudcli.service", link))

	changes := m.uninstall(false)
	if exists(link) || !strings.Contains(strings.Join(changes.Advice, "\n"), "systemctl --user stop cloudcli.service") {
		t.Errorf("link left: %v; advice: %q", exists(link), changes.Advice)
	}
}
