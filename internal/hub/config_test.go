package hub

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

func read(t *testing.T, options, agents string, environ ...string) (Config, error) {
	conf := t.TempDir()
	for name, text := range map[string]string{"options": options, "hub-agents.json": agents} {
		if err := os.WriteFile(filepath.Join(conf, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := settings.Load(append(environ, "HOME=/home/dev", "CLOUDCLI_CONF="+conf))
	if err != nil {
		t.Fatal(err)
	}
	return ReadConfig(s)
}

func TestPort(t *testing.T) {
	for _, c := range []struct{ options, env, want string }{
		{"", "", "127.0.0.1:4319"},
		{"PORT=3001", "", "127.0.0.1:4319"},
		{"", "PORT=5000", "127.0.0.1:5000"},
		{"HUB_PORT=6000", "PORT=5000", "127.0.0.1:6000"},
	} {
		if config, err := read(t, c.options, "", c.env); err != nil || config.address() != c.want {
			t.Errorf("%+v: %s, %v", c, config.address(), err)
		}
	}
}

func TestSettingsAsPeopleTypeThem(t *testing.T) {
	c, err := read(t, "HUB_DEFAULT_MODE=Plan\r\nREPO_ROOTS=~/src: $HOME/my work:\r\nUSAGE_PROVIDERS=Claude, qwen\r\nHUB_URL=https://Hub.example:9443/\r\n",
		"\ufeff"+`{"mine":{"command":["~/bin/mine"],"modes":{"ask":{"allows":"Asks."}}}}`+"\r\n")
	if err != nil || c.DefaultMode != "plan" || c.host != "hub.example" || !slices.Equal(c.Agents["mine"].Command, []string{"/home/dev/bin/mine"}) ||
		!slices.Equal(c.RepoRoots, []string{"/home/dev/src", "/home/dev/my work"}) || !slices.Equal(c.Providers, []string{"claude", "qwen"}) {
		t.Errorf("%+v, %v", c, err)
	}
}

func TestSlackAndTelegramMustBeNamed(t *testing.T) {
	const credentials = "SLACK_REPORT_URL=http://127.0.0.1/triggers/1\nTELEGRAM_BOT_TOKEN=1:a\nTELEGRAM_CHAT_ID=2\n"
	const discord = "DISCORD_WEBHOOK_URL=http://127.0.0.1/api/webhooks/1\n"
	for options, want := range map[string]string{
		"":                                      "",
		"HUB_NOTIFY=":                           "",
		"HUB_NOTIFY=telegram":                   "Telegram",
		`HUB_NOTIFY=" Telegram , SLACK slack,"`: "Slack, Telegram",
		discord:                                 "Discord",
		discord + "HUB_NOTIFY=slack":            "Discord, Slack",
		discord + "HUB_NOTIFY=discord":          "Discord",
	} {
		if c, err := read(t, credentials+options, ""); err != nil || c.notifies() != want {
			t.Errorf("%q turns on %q, error %v", options, c.notifies(), err)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, c := range map[string]struct{ options, agents string }{
		"HUB_PORT":                    {options: "HUB_PORT=http"},
		"HUB_DEFAULT_MODE":            {options: "HUB_DEFAULT_MODE=yolo"},
		"USAGE_PROVIDERS":             {options: "USAGE_PROVIDERS=gemini"},
		`HUB_NOTIFY names "slak"`:     {options: "HUB_NOTIFY=slak"},
		"SLACK_REPORT_URL is not set": {options: "HUB_NOTIFY=slack"},
		"TELEGRAM_CHAT_ID is not set": {options: "HUB_NOTIFY=telegram\nTELEGRAM_BOT_TOKEN=1:a"},
		"HUB_URL":                     {options: "HUB_URL=hub.example"},
		`needs a "command"`:           {agents: `{"mine":{}}`},
		`at least "ask"`:              {agents: `{"mine":{"command":["mine"]}}`},
		`field "comand"`:              {agents: `{"mine":{"comand":["mine"]}}`},
		"closing brace":               {agents: `{} {"mine":{}}`},
		"is taken":                    {agents: `{"claude":{}}`},
	} {
		if _, err := read(t, c.options, c.agents); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
