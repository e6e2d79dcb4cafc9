package hub

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/acp"
	"github.com/cloudcli-kit/cloudcli-kit/internal/notify"
)

const (
	defaultPort   = "4319"
	maxAgentsFile = 256 << 10
)

// A Config is the hub's settings, checked.
type Config struct {
	Port        int
	DataDir     string
	URL         string // HUB_URL, or ""
	DefaultMode agent.Mode
	RepoRoots   []string
	Providers   []string
	Agents      map[string]acp.Config // the user's own

	host      string // of URL
	notifiers []notify.Notifier
	settings  *settings.Settings
}

// ReadConfig's errors are for the user to correct.
func ReadConfig(s *settings.Settings) (c Config, err error) {
	c = Config{settings: s, DataDir: s.Path("DATA_DIR", filepath.Join(s.DataDir(), "hub"))}

	// In the options file, PORT is CloudCLI's.
	portKey, port := "HUB_PORT", s.Get("HUB_PORT")
	if port == "" {
		portKey, port = "PORT", cmp.Or(s.Env("PORT"), defaultPort)
	}
	if c.Port, err = settings.ParsePort(portKey, port); err != nil {
		return c, err
	}

	c.DefaultMode = cmp.Or(agent.Mode(strings.ToLower(strings.TrimSpace(s.Get("HUB_DEFAULT_MODE")))), agent.ModeAsk)
	if !c.DefaultMode.Valid() {
		return c, fmt.Errorf("HUB_DEFAULT_MODE is %q: set it to plan, ask, edits or full", c.DefaultMode)
	}

	if raw := s.Get("HUB_URL"); raw != "" {
		address, err := httpclient.ParseURL(raw)
		if err != nil || strings.Trim(address.Path, "/") != "" {
			return c, errors.New("HUB_URL must be the hub's address with no path, such as https://hub.example.com:9443")
		}
		c.URL, c.host = address.Scheme+"://"+address.Host, strings.ToLower(address.Hostname())
	}

	for _, root := range filepath.SplitList(cmp.Or(s.Get("REPO_ROOTS"), s.Home())) {
		if root = strings.TrimSpace(root); root != "" {
			c.RepoRoots = append(c.RepoRoots, s.Expand(strings.Replace(root, "$HOME", "~", 1)))
		}
	}

	if c.Providers, err = readProviders(s.Get("USAGE_PROVIDERS")); err != nil {
		return c, err
	}
	if c.notifiers, err = readNotifiers(s); err != nil {
		return c, err
	}
	c.Agents, err = readAgents(s)
	return c, err
}

// splitNames reads a list of names, in any case and with any punctuation between them.
func splitNames(value string) []string {
	return strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func readProviders(value string) ([]string, error) {
	names := splitNames(value)
	if len(names) == 0 {
		return builtInNames(), nil
	}
	for _, name := range names {
		if name != "none" && !slices.Contains(builtInNames(), name) {
			return nil, fmt.Errorf("USAGE_PROVIDERS names %q: list any of %s, or set it to none", name, strings.Join(builtInNames(), ", "))
		}
	}
	return names, nil
}

// readNotifiers needs Slack and Telegram to be named, as people set their credentials for reports and cost alerts.
func readNotifiers(s *settings.Settings) (on []notify.Notifier, err error) {
	needs := map[string][]string{
		"discord": {"DISCORD_WEBHOOK_URL"}, "slack": {"SLACK_REPORT_URL"}, "telegram": {"TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID"},
	}
	names := splitNames(s.Get("HUB_NOTIFY"))
	for _, name := range names {
		if needs[name] == nil {
			return nil, fmt.Errorf("HUB_NOTIFY names %q: list slack, telegram or both, or leave it empty", name)
		}
		for _, key := range needs[name] {
			if strings.TrimSpace(s.Get(key)) == "" {
				return nil, fmt.Errorf("HUB_NOTIFY names %s, but %s is not set: set it in %s, or take %[1]s out of HUB_NOTIFY", name, key, s.OptionsFile())
			}
		}
	}
	if discord := notify.Discord(s); discord != nil {
		on = append(on, discord)
	}
	if slices.Contains(names, "slack") {
		on = append(on, notify.Slack(s))
	}
	if slices.Contains(names, "telegram") {
		on = append(on, notify.Telegram(s))
	}
	return on, nil
}

// notifies names the services that notifications go to.
func (c Config) notifies() string {
	var names []string
	for _, notifier := range c.notifiers {
		names = append(names, notifier.Name())
	}
	return strings.Join(names, ", ")
}

func readAgents(s *settings.Settings) (map[string]acp.Config, error) {
	path := s.HubAgentsFile()
	text, err := textfile.ReadFile(path, maxAgentsFile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var agents map[string]acp.Config
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&agents); err != nil {
		return nil, fmt.Errorf("%s: %w\nhint: write plain JSON, with no comments or trailing commas", path, err)
	}
	if decoder.More() {
		return nil, fmt.Errorf("%s goes on after its closing brace: put every agent inside one pair", path)
	}
	for name, config := range agents {
		if name == "" || slices.Contains(builtInNames(), name) {
			return nil, fmt.Errorf("%s: the name %q is taken: choose another", path, name)
		}
		if err := config.Check(); err != nil {
			return nil, fmt.Errorf("%s: %s %w", path, name, err)
		}
		if strings.HasPrefix(config.Command[0], "~/") {
			config.Command[0] = s.Expand(config.Command[0])
		}
	}
	return agents, nil
}
