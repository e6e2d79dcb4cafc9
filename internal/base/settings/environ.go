package settings

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// secrets are the kit's own credentials.
var secrets = []string{"LITELLM_TOKEN", "SLACK_REPORT_URL", "DISCORD_WEBHOOK_URL", "TELEGRAM_BOT_TOKEN", "QWEN_CONSOLE_TICKET"}

// serverSettings are CloudCLI's. A project's own programs would take most of these names for theirs.
var serverSettings = []string{"DATABASE_PATH", "HOST", "PORT", "SERVER_PORT", "JWT_SECRET", "API_KEY", "VOICE_API_KEY"}

// Environ is the environment for an agent or any other child program: the user's own, without the kit's
// secrets and CloudCLI's database, plus the options that are meant for other programs.
func (s *Settings) Environ() []string {
	environ := s.passedOn()
	for _, key := range serverSettings {
		delete(environ, key)
	}
	maps.Copy(environ, s.env)
	for _, key := range append([]string{"DATABASE_PATH"}, secrets...) {
		delete(environ, key)
	}
	s.keepOneClaudeDir(environ)
	return entries(environ)
}

// ServerEnviron is the environment for CloudCLI's server, which must keep [ServerOnly] from its children.
// The secrets are for the kit's commands that it runs.
func (s *Settings) ServerEnviron() []string {
	environ := s.passedOn()
	maps.Copy(environ, s.env)
	if list := environ["CLAUDE_CONFIG_DIR"]; strings.Contains(list, ",") {
		environ["CLOUDCLI_KIT_CLAUDE_DIRS"] = list // for those commands too
	}
	s.keepOneClaudeDir(environ)
	return entries(environ)
}

// keepOneClaudeDir cuts a list down to its first folder, as Claude Code would take the whole for one name.
func (s *Settings) keepOneClaudeDir(environ map[string]string) {
	const key = "CLAUDE_CONFIG_DIR"
	first, _, _ := strings.Cut(environ[key], ",")
	switch first = strings.TrimSpace(first); {
	case first == "":
		delete(environ, key) // even ~/.claude would move .claude.json
	case filepath.IsAbs(first):
		environ[key] = first // as it is spelt, which a keychain may know the sign-in by
	default:
		environ[key] = s.Expand(first)
	}
}

// ServerOnly lists the variables that CloudCLI's children do not get. They do get SLACK_REPORT_URL, to send their reports.
func ServerOnly() []string {
	return slices.DeleteFunc(slices.Concat(serverSettings, secrets), func(key string) bool { return key == "SLACK_REPORT_URL" })
}

// passedOn is the options that are not the kit's own. Those stay in the file: some are
// secret, and an inherited address would outlive an edit and be sent the new key.
func (s *Settings) passedOn() map[string]string {
	options := map[string]string{}
	for key, value := range s.options {
		// A child that obeyed CLOUDCLI_CONF would read another options file than its parent.
		if !slices.Contains(own, key) && key != "CLOUDCLI_CONF" && secretLike(key) == "" {
			options[key] = value
		}
	}
	return options
}

func entries(variables map[string]string) []string {
	environ := make([]string, 0, len(variables))
	for _, key := range slices.Sorted(maps.Keys(variables)) {
		environ = append(environ, key+"="+variables[key])
	}
	return environ
}

// MisspeltSecrets has an error for each option whose name is nearly a secret's. Nothing reads or inherits such a line.
func (s *Settings) MisspeltSecrets() []error {
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(s.options)) {
		if secret := secretLike(key); secret != "" {
			errs = append(errs, fmt.Errorf("%s in %s is ignored, as it looks like a misspelt secret\nhint: rename it to %s", key, s.OptionsFile(), secret))
		}
	}
	return errs
}

// secretLike is the secret that key misses by at most two letters, or "".
func secretLike(key string) string {
	letters := func(name string) string { return strings.ReplaceAll(name, "_", "") }
	for _, secret := range secrets {
		if key != secret && levenshtein.ComputeDistance(letters(key), letters(secret)) <= 2 {
			return secret
		}
	}
	return ""
}
