// Package config reads Claude Code's own settings files and switches.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const maxSettingsSize = 4 << 20

// ErrInvalid marks a settings file with a syntax error.
var ErrInvalid = errors.New("not valid JSON")

// CloudSwitches each send Claude Code's requests to a cloud provider.
var CloudSwitches = []string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"}

// ReadSettings reads a settings file. An absent one is empty. With [ErrInvalid], Raw still holds the text.
func ReadSettings(path string) (gjson.Result, error) {
	text, err := textfile.ReadFile(path, maxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return gjson.Result{}, nil
	}
	if err == nil && !gjson.ValidBytes(text) {
		err = fmt.Errorf("%s is %w", path, ErrInvalid)
	}
	return gjson.Result{Type: gjson.JSON, Raw: string(text)}, err
}

// IsOn reads the value of a switch as Claude Code does.
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// UsesCloud reports whether one of [CloudSwitches] is on.
func UsesCloud(getenv func(string) string) bool {
	return slices.ContainsFunc(CloudSwitches, func(key string) bool { return IsOn(getenv(key)) })
}
