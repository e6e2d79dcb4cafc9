package modelsetup

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/config"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
)

const (
	// A sign-in to another account moves the aliases too, and shows in no version.
	aliasesMaxAge    = 24 * time.Hour
	keyHelperTimeout = 20 * time.Second
)

type servedList struct {
	At  time.Time `json:"at"`
	IDs []string  `json:"ids"`
}

// servedList asks the gateway, and falls back on its last answer, however old.
func (st *Setup) servedList(ctx context.Context, gateway modelmenu.Gateway, cachedOnly bool) servedList {
	path := st.cacheFile("gateway", gateway.URL)
	last := readCache[servedList](path)
	if cachedOnly {
		return last
	}
	st.warn(st.addHelperKey(ctx, gateway))
	ids, err := gateway.Models(ctx)
	if err != nil {
		st.warn(err)
		return last
	}
	list := servedList{time.Now(), ids}
	st.warn(writeCache(path, list))
	return list
}

// addHelperKey signs in as Claude Code does when settings.json has an apiKeyHelper.
func (st *Setup) addHelperKey(ctx context.Context, gateway modelmenu.Gateway) error {
	helper := st.claudeSettings.Get("apiKeyHelper").Str
	if helper == "" || gateway.Header.Get("Authorization") != "" || gateway.Header.Get("X-Api-Key") != "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, keyHelperTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", helper)
	cmd.Env, cmd.WaitDelay = st.settings.Environ(), time.Second
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("run the apiKeyHelper of %s: %w", st.settings.ClaudeSettingsFile(), err)
	}
	key := strings.TrimSpace(string(out))
	gateway.Header.Set("Authorization", "Bearer "+key)
	gateway.Header.Set("X-Api-Key", key)
	return nil
}

type answer struct {
	At      time.Time         `json:"at"`
	Version string            `json:"version"`
	Aliases modelmenu.Aliases `json:"aliases"`
}

// aliases asks Claude Code once for each of its versions.
func (st *Setup) aliases(ctx context.Context, cachedOnly bool) modelmenu.Aliases {
	question := fmt.Sprint(st.Pins, st.settings.ClaudeSettingsFile())
	for _, key := range append([]string{"ANTHROPIC_BASE_URL"}, config.CloudSwitches...) {
		question += "\n" + st.getenv(key)
	}
	path := st.cacheFile("aliases", question)
	last := readCache[answer](path)
	if cachedOnly {
		return last.Aliases
	}
	claude := modelmenu.CLI{Path: st.settings.Get("CLAUDE_CLI_PATH"), Env: st.settings.Environ()}
	version, err := claude.Version(ctx)
	if err != nil {
		st.warn(err)
		return nil
	}
	if version == last.Version && time.Since(last.At) < aliasesMaxAge {
		return last.Aliases
	}
	aliases, err := claude.Aliases(ctx, st.Pins)
	if err != nil {
		st.warn(err)
		return nil
	}
	st.warn(writeCache(path, answer{time.Now(), version, aliases}))
	return aliases
}
