package tab

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/config"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

const maxTokenFileSize = 16 << 10

// ErrIncomplete marks settings that name only half of a proxy: its address or its key.
var ErrIncomplete = errors.New("the proxy is only half set up")

// A Proxy is the address and key that the user's settings lead to.
type Proxy struct {
	litellm.Client
	// Inferred is set when only Claude Code's settings name it, so it may be a gateway of another kind.
	Inferred bool
	// unpaired is set when the key was given with no address, so the address must prove to be LiteLLM first.
	unpaired bool
}

// A gateway is an address and a token that were set in one place.
type gateway struct{ url, token string }

// FindProxy returns nil when none is set up. tokenFile, if not empty, outranks every setting.
func FindProxy(s *settings.Settings, tokenFile string) (*Proxy, error) {
	url := strings.TrimSpace(s.Get("LITELLM_BASE_URL"))
	if strings.EqualFold(url, "none") {
		return nil, nil
	}
	token, err := ownToken(s, tokenFile)
	if err != nil {
		return nil, err
	}
	if url != "" && origin(url) == "" {
		return nil, errors.New("LITELLM_BASE_URL is not a URL: it must start with https:// or http://")
	}
	if url != "" && token != "" {
		return newProxy(s, gateway{url, token}), nil
	}

	gateways, err := claudeGateways(s)
	for _, g := range gateways {
		switch {
		case token != "":
			proxy := newProxy(s, gateway{g.url, token})
			proxy.unpaired = token != g.token
			return proxy, nil
		case g.token != "" && (url == "" || origin(url) == origin(g.url)):
			proxy := newProxy(s, gateway{cmp.Or(url, g.url), g.token})
			proxy.Inferred = url == ""
			return proxy, nil
		}
	}
	switch {
	case err != nil:
		return nil, err
	case token != "":
		return nil, fmt.Errorf("%w: set LITELLM_BASE_URL to the address that the key is for", ErrIncomplete)
	case url != "":
		return nil, fmt.Errorf("%w: set LITELLM_TOKEN or LITELLM_TOKEN_FILE; ANTHROPIC_AUTH_TOKEN is sent only to the host in ANTHROPIC_BASE_URL", ErrIncomplete)
	}
	return nil, nil
}

func newProxy(s *settings.Settings, g gateway) *Proxy {
	return &Proxy{Client: litellm.Client{BaseURL: g.url, Token: g.token, CacheDir: s.CacheDir()}}
}

func ownToken(s *settings.Settings, file string) (string, error) {
	token, source := s.Get("LITELLM_TOKEN"), "LITELLM_TOKEN"
	if file == "" && strings.TrimSpace(token) == "" {
		file = s.Get("LITELLM_TOKEN_FILE")
	}
	if file != "" {
		source = s.Expand(file)
		text, err := textfile.ReadFile(source, maxTokenFileSize)
		if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(file, "sk-") {
			return "", errors.New("the token file must be a file's name, not the key: a key itself goes in LITELLM_TOKEN")
		}
		if err != nil {
			return "", fmt.Errorf("read the token file: %w", err)
		}
		if token = string(text); strings.TrimSpace(token) == "" {
			return "", fmt.Errorf("%s is empty: put the key in it", source)
		}
	}
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }) || strings.Contains(token, "=sk-") {
		return "", fmt.Errorf("%s must hold the key alone, with no name, quotes, spaces or second line", source)
	}
	return token, nil
}

// claudeGateways lists where Claude Code is told to send its requests, other than to Anthropic.
func claudeGateways(s *settings.Settings) ([]gateway, error) {
	env := gatewayIn(s.Get)
	file, err := settingsFileGateway(s.ClaudeSettingsFile())
	// Claude Code joins an address from one place with a token from the other.
	if env.url == "" && file.token == "" {
		file.token = env.token
	}
	if file.url == "" && env.token == "" {
		env.token = file.token
	}
	var gateways []gateway
	for _, g := range []gateway{env, file} {
		if at := origin(g.url); at != "" && at != "https://api.anthropic.com:443" {
			gateways = append(gateways, g)
		}
	}
	return gateways, err
}

func gatewayIn(get func(string) string) gateway {
	return gateway{strings.TrimSpace(get("ANTHROPIC_BASE_URL")), strings.TrimSpace(get("ANTHROPIC_AUTH_TOKEN"))}
}

func settingsFileGateway(path string) (gateway, error) {
	file, err := config.ReadSettings(path)
	switch {
	case err == nil:
		return gatewayIn(func(name string) string { return file.Get("env." + name).Str }), nil
	case !errors.Is(err, config.ErrInvalid):
		return gateway{}, err
	case strings.Contains(file.Raw, "ANTHROPIC_"):
		return gateway{}, fmt.Errorf("%w, so its env block cannot be read: correct it", err)
	}
	return gateway{}, nil
}

// origin is a URL's scheme, host and port, or "" if it is not a URL.
func origin(raw string) string {
	u, err := httpclient.ParseURL(raw)
	if err != nil {
		return ""
	}
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + port
}
