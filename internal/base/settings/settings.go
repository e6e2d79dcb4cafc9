// Package settings reads the environment and the user's options file, and
// knows where the kit keeps things. docs/settings.md lists every setting.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const maxOptionsSize = 256 << 10

// An Error is a setting or an options line that the user has to correct.
// It never quotes the options file, which can hold secrets.
type Error struct{ msg string }

func (e *Error) Error() string { return e.msg }

func errorf(format string, args ...any) error { return &Error{fmt.Sprintf(format, args...)} }

// Settings is an environment laid over the options file.
type Settings struct {
	env, options map[string]string
}

// Load reads the options file that environ (as from os.Environ) points to.
func Load(environ []string) (*Settings, error) {
	s := FromEnviron(environ)
	if s.Home() == "" {
		return nil, errorf("HOME is not set: set it to your home folder")
	}
	text, err := textfile.ReadFile(s.OptionsFile(), maxOptionsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return nil, errorf("read options: %v", err)
	}
	if s.options, err = parseOptions(string(text), s.Get); err != nil {
		return nil, errorf("%s: %v", s.OptionsFile(), err)
	}
	return s, nil
}

// FromEnviron is Load without the options file.
func FromEnviron(environ []string) *Settings {
	s := &Settings{env: make(map[string]string, len(environ))}
	for _, entry := range environ {
		key, value, _ := strings.Cut(entry, "=")
		s.env[key] = value
	}
	return s
}

// Lookup tells an empty setting from an absent one.
func (s *Settings) Lookup(key string) (value string, ok bool) {
	if value, ok = s.env[key]; ok {
		return value, true
	}
	value, ok = s.options[key]
	return value, ok
}

// Get is a setting's value, or "".
func (s *Settings) Get(key string) string {
	value, _ := s.Lookup(key)
	return value
}

// Env is a variable of the environment alone, ignoring the options file.
func (s *Settings) Env(key string) string { return s.env[key] }

// Bool reads a switch, which is fallback when empty.
func (s *Settings) Bool(key string, fallback bool) (bool, error) {
	switch value := s.Get(key); strings.ToLower(strings.TrimSpace(value)) {
	case "":
		return fallback, nil
	case "1", "true", "yes", "on":
		return true, nil
	case "0", "false", "no", "off":
		return false, nil
	default:
		return fallback, errorf("%s is %q: set it to 1 or 0", key, value)
	}
}

// ParsePort reads the value of the setting key as a TCP port.
func ParsePort(key, value string) (int, error) {
	port, err := strconv.ParseUint(strings.TrimSpace(value), 10, 16)
	if err != nil || port == 0 {
		return 0, errorf("%s is %q: set it to a port from 1 to 65535", key, value)
	}
	return int(port), nil
}
