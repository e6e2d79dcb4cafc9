// Package agents reads the logs of coding agents other than Claude Code.
//
// Start with [All]. Each agent is one file here, which says where its logs are and how their rows become calls.
package agents

import "github.com/cloudcli-kit/cloudcli-kit/transcript"

// All is every agent, Claude Code first.
var All = []*transcript.Agent{transcript.Claude}

// Named is the agent with that name, or nil.
func Named(name string) *transcript.Agent {
	for _, agent := range All {
		if agent.Name == name {
			return agent
		}
	}
	return nil
}
