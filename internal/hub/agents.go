package hub

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/acp"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/claude"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/kimi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/qwen"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/quota"
)

// builtIn is the one list of the agents that the hub knows by itself, in the order that it offers them.
var builtIn = []struct {
	name    string
	folders []string // the variables that move its files
	open    func(*settings.Settings, *child.Launcher) (agent.Agent, quota.Source)
}{
	{"claude", []string{"CLAUDE_CONFIG_DIR"}, func(s *settings.Settings, l *child.Launcher) (agent.Agent, quota.Source) {
		driver := &claude.Driver{Launcher: l, ConfigDir: s.ClaudeDir(), Home: s.Home()}
		return driver.Agent(), quota.FromLimits(driver.Limits)
	}},
	{"kimi", []string{"KIMI_CODE_HOME"}, func(s *settings.Settings, l *child.Launcher) (agent.Agent, quota.Source) {
		return kimi.Agent(l, s.Path("KIMI_CODE_HOME", filepath.Join(s.Home(), ".kimi-code"))), quota.Kimi(l, s.Home())
	}},
	{"qwen", []string{"QWEN_HOME", "QWEN_RUNTIME_DIR"}, func(s *settings.Settings, l *child.Launcher) (agent.Agent, quota.Source) {
		configDir := s.Path("QWEN_HOME", filepath.Join(s.Home(), ".qwen"))
		home := s.Path("QWEN_RUNTIME_DIR", configDir)
		return qwen.Agent(l, home, configDir, s.Get), quota.Qwen(cmp.Or(s.Get("QWEN_CONSOLE_URL"), quota.QwenConsole), s.Get("QWEN_CONSOLE_TICKET"), home)
	}},
}

func builtInNames() (names []string) {
	for _, known := range builtIn {
		names = append(names, known.name)
	}
	return names
}

// agents is those that are built in and the user's own, with the quotas to show.
func (c Config) agents(launcher *child.Launcher) (agents []agent.Agent, providers []quota.Provider) {
	for _, known := range builtIn {
		a, source := known.open(c.settings, launcher)
		a.Name = known.name
		a.Environ = slices.DeleteFunc(c.settings.Environ(), func(entry string) bool {
			name, value, _ := strings.Cut(entry, "=")
			return value == "" || !slices.Contains(known.folders, name)
		})
		if agents = append(agents, a); slices.Contains(c.Providers, known.name) {
			providers = append(providers, quota.Provider{Name: known.name, Read: source})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		driver := &acp.Driver{Config: c.Agents[name], Launcher: launcher, Home: c.settings.Home()}
		a := driver.Agent()
		a.Name = name
		agents = append(agents, a)
	}
	return agents, providers
}
