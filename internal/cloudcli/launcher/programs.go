package launcher

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

const (
	oldestNode  = 20
	installNode = "\nhint: install Node 22, for example: nvm install 22 (or: brew install node@22)"
)

var errNoNode = errors.New("node is not on PATH" + installNode)

// nodeVersion fails unless the node on PATH can run CloudCLI.
func nodeVersion(ctx context.Context) (string, error) {
	out, err := exec.CommandContext(ctx, "node", "--version").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errNoNode
	}
	if err != nil {
		return "", fmt.Errorf("node --version: %w%s", err, installNode)
	}
	text := strings.TrimSpace(string(out))
	if version, err := semver.NewVersion(text); err != nil || version.Major() < oldestNode {
		return "", fmt.Errorf("node is %s, and CloudCLI needs %d or later%s", text, oldestNode, installNode)
	}
	return text, nil
}

// findClaude looks where CloudCLI will. Without it the other providers still work.
func findClaude(s *settings.Settings) (string, error) {
	if named := s.Get("CLAUDE_CLI_PATH"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("CLAUDE_CLI_PATH is %s, which cannot be run, so Claude chats will fail\nhint: correct it, or run: unset CLAUDE_CLI_PATH", named)
		}
		return path, nil
	}
	path, err := exec.LookPath("claude")
	if err != nil {
		return "", errors.New("claude is not on PATH, so Claude chats will fail\nhint: run: npm install -g @anthropic-ai/claude-code && claude")
	}
	return path, nil
}

// BrokenModules is the error for native modules that do not open, or nil if there are none.
func BrokenModules(pkg *bundle.Package, broken []bundle.BrokenModule) error {
	if len(broken) == 0 {
		return nil
	}
	var msg strings.Builder
	var names []string
	for _, module := range broken {
		fmt.Fprintf(&msg, "%s does not work under this Node: %s\n", module.Name, module.Reason)
		names = append(names, module.Name)
	}
	return fmt.Errorf("%shint: run: cd %s && npm rebuild %s", &msg, shellquote.Join(pkg.Dir), strings.Join(names, " "))
}
