package settings

import (
	"path/filepath"
	"strings"
)

// Home is the user's home folder.
func (s *Settings) Home() string { return s.env["HOME"] }

// Path reads a setting that names a file or folder, as an absolute path with
// "~" expanded. When the setting is empty it is fallback.
func (s *Settings) Path(key, fallback string) string {
	if value := s.Get(key); value != "" {
		return s.Expand(value)
	}
	return fallback
}

// Expand makes a path as the user typed it absolute, with "~" expanded.
func (s *Settings) Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(s.Home(), path[1:])
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// Prefix is the npm prefix that CloudCLI is installed in.
func (s *Settings) Prefix() string {
	return s.Path("CLOUDCLI_PREFIX", filepath.Join(s.Home(), ".npm-global"))
}

// ConfDir holds the user's own files. Only the environment can move it, as the options file is inside.
func (s *Settings) ConfDir() string {
	if dir := s.env["CLOUDCLI_CONF"]; dir != "" {
		return s.Expand(dir)
	}
	return filepath.Join(s.Home(), ".config", "cloudcli")
}

// OptionsFile holds KEY=value lines.
func (s *Settings) OptionsFile() string { return filepath.Join(s.ConfDir(), "options") }

// ModelsFile holds the user's corrections to the table of models.
func (s *Settings) ModelsFile() string { return filepath.Join(s.ConfDir(), "models.json") }

// PanelFile holds the user's choice of the panel's cards.
func (s *Settings) PanelFile() string { return filepath.Join(s.ConfDir(), "panel.json") }

// HubAgentsFile holds the agents that the user has added to the hub.
func (s *Settings) HubAgentsFile() string { return filepath.Join(s.ConfDir(), "hub-agents.json") }

// ThemeFile is the user's stylesheet.
func (s *Settings) ThemeFile() string {
	return s.Path("CLOUDCLI_THEME", filepath.Join(s.ConfDir(), "ide-theme.css"))
}

// DataDir holds what cannot be rebuilt. Create it with mode 0700.
func (s *Settings) DataDir() string {
	return filepath.Join(s.Path("XDG_DATA_HOME", filepath.Join(s.Home(), ".local", "share")), "cloudcli")
}

// InstallRecord lists what the kit has installed, and where.
func (s *Settings) InstallRecord() string { return filepath.Join(s.DataDir(), "install.json") }

// CacheDir holds what can be deleted at any moment. Create it with mode 0700.
func (s *Settings) CacheDir() string {
	return filepath.Join(s.Path("XDG_CACHE_HOME", filepath.Join(s.Home(), ".cache")), "cloudcli")
}

// ClaudeDir is Claude Code's own folder: the first one, when CLAUDE_CONFIG_DIR lists several.
func (s *Settings) ClaudeDir() string {
	first, _, _ := strings.Cut(s.Get("CLAUDE_CONFIG_DIR"), ",")
	if first = strings.TrimSpace(first); first != "" {
		return s.Expand(first)
	}
	return filepath.Join(s.Home(), ".claude")
}

// ClaudeSettingsFile is the user's settings for Claude Code.
func (s *Settings) ClaudeSettingsFile() string { return filepath.Join(s.ClaudeDir(), "settings.json") }
