package install

import (
	"context"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/handover"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/mod"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/tab"
	"github.com/cloudcli-kit/cloudcli-kit/internal/slack"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/agents"
)

const module = "github.com/cloudcli-kit/cloudcli-kit"

// A Component is what one part of the kit installs, and how it is checked.
type Component struct {
	Name    string // "" for what is always installed
	Summary string

	commands []string
	files    func(s *settings.Settings, binDir string) []part.File
	doctor   func(context.Context, *settings.Settings) []part.Check
	// generated lists files that the commands write, which go when the part does.
	generated func(*settings.Settings) []string
}

var core = Component{
	commands: []string{
		"cloudcli-patch", "cloudcli-anchor", "cloudcli-models", "cloudcli-usage",
		"cloudcli-worktrees", "cloudcli-hub", "cloudcli-kit",
	},
	doctor: func(ctx context.Context, s *settings.Settings) []part.Check {
		return source.Doctor(ctx, s, agents.All...)
	},
}

// Optional lists the parts that an install can go without.
var Optional = []Component{
	{
		Name: "cost", Summary: "cloudcli-cost and the Cost tab",
		commands: []string{"cloudcli-cost"}, files: tab.Plugin, doctor: tab.Doctor, generated: tab.Generated,
	},
	{
		Name: "slack", Summary: "cloudcli-slack-report and its skill",
		commands: []string{"cloudcli-slack-report"}, files: slack.Files, doctor: slack.Doctor,
	},
	{
		Name: "panel", Summary: "cloudcli-panel and Claude Code's sidebar and alerts",
		commands: []string{"cloudcli-panel"}, files: mod.Files, doctor: panel.Doctor,
	},
	{Name: "handover", Summary: "the plugin that keeps a terminal from forking a session that runs elsewhere", files: handover.Files},
	{Name: "record", Summary: "the hooks with which Claude Code records each turn's cost", files: source.PluginFiles, doctor: source.CheckPlugin},
}

func chosen(without []string) []Component {
	return slices.DeleteFunc(append([]Component{core}, Optional...), func(c Component) bool {
		return slices.Contains(without, c.Name)
	})
}

// strayFolders are made by other programs on the kit's account.
func strayFolders(s *settings.Settings) []string {
	return []string{mod.Plugin.DataDir(s), handover.Plugin.DataDir(s), source.Plugin.DataDir(s)}
}

func (p *Changes) removeGenerated(s *settings.Settings, c Component) {
	if c.generated == nil {
		return
	}
	for _, path := range c.generated(s) {
		p.removeIfThere(path, "")
	}
}
