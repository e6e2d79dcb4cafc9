// Package slack is the Claude Code skill that teaches an agent to use cloudcli-slack-report.
package slack

import (
	"context"
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

//go:embed SKILL.md
var skill []byte

// Files is the skill, in Claude Code's folder of the user's own skills.
func Files(s *settings.Settings, _ string) []part.File {
	return []part.File{{Path: filepath.Join(s.ClaudeDir(), "skills", "reporting-to-slack", "SKILL.md"), Data: skill, Mode: 0o644}}
}

// Doctor checks SLACK_REPORT_URL without posting to it.
func Doctor(_ context.Context, s *settings.Settings) []part.Check {
	check := part.Check{Name: "Slack reports", Status: part.OK, Detail: "SLACK_REPORT_URL is set"}
	url := strings.TrimSpace(s.Get("SLACK_REPORT_URL"))
	if _, err := httpclient.ParseURL(url); err != nil {
		check.Status, check.Detail = part.Fail, "SLACK_REPORT_URL: "+err.Error()
		check.Fix = "set SLACK_REPORT_URL in " + s.OptionsFile() + " to the URL of a trigger or an incoming webhook"
	}
	if url == "" {
		check.Status, check.Detail = part.Info, "SLACK_REPORT_URL is not set"
	}
	return []part.Check{check}
}
