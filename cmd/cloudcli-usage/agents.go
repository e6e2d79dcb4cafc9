package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/agents"
)

// agentKey holds an agent's name among a command's annotations: on the root the one that
// the user chose, and on another command the only one that it is for.
const agentKey = "agent"

func agentNames() string {
	var names []string
	for _, agent := range agents.All {
		names = append(names, agent.Name)
	}
	return strings.Join(names, ", ")
}

// takeAgent reads an agent's name before the command, as in "ccusage codex daily". Making every
// command once more for each agent would slow the status line.
func takeAgent(root *cobra.Command, args []string) {
	if len(args) == 0 || agents.Named(args[0]) == nil {
		return
	}
	agent := agents.Named(args[0])
	root.Annotations = map[string]string{agentKey: agent.Name}
	root.SetArgs(args[1:])
	for _, cmd := range root.Commands() {
		if agent != transcript.Claude && cmd.Annotations[agentKey] != anyAgent {
			cmd.Hidden, cmd.RunE = true, func(*cobra.Command, []string) error {
				return cli.BadInput(fmt.Errorf(`%s has no "%s" of its own: run "cloudcli-usage %[2]s"`, agent.Title, cmd.Name()))
			}
		}
	}
}

// anyAgent marks a report that an agent's name can narrow.
const anyAgent = "any"

// coveredAgents are those whose calls a report counts.
func coveredAgents(cmd *cobra.Command) []*transcript.Agent {
	for _, c := range []*cobra.Command{cmd, cmd.Root()} {
		if agent := agents.Named(c.Annotations[agentKey]); agent != nil {
			return []*transcript.Agent{agent}
		}
	}
	return agents.All
}
