// Package acp drives any CLI that speaks the Agent Client Protocol. A Config
// holds all that is particular to one.
//
// The JSON-RPC is written out here because coder/acp-go-sdk serves only
// extension methods that start with "_", and qwen's steering does not.
package acp

import (
	"errors"
	"fmt"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

// A Config describes one agent. Users write it as JSON.
type Config struct {
	Command []string            `json:"command"`
	Modes   map[agent.Mode]Mode `json:"modes"`
	// AddDirFlag gives the agent another folder, where the protocol's own way is not supported.
	AddDirFlag string `json:"addDirFlag"`

	// OnceOnly withholds "always" approvals, from an agent that would honour them in plan mode too.
	OnceOnly bool `json:"onceOnly"`
	// Unfinished is text in a command's reply that means another reply will follow.
	Unfinished string `json:"unfinished"`

	// Delegates is for an agent that leaves its commands and files to the client whenever that offers to take them.
	Delegates bool `json:"-"`
	// PlanFolder is where such an agent writes its plan, below the folder that has the session's id for a name.
	PlanFolder string `json:"-"`
	// AfterCommand reports what a slash command has changed, where the agent does not.
	AfterCommand func(name, arguments string) []agent.Event `json:"-"`
}

// A Mode maps one of the hub's modes to the agent's.
type Mode struct {
	ID     string `json:"id"` // "" leaves the agent as it starts
	Allows string `json:"allows"`
}

// Check finds what a user's Config lacks. Its error follows the agent's name.
func (c Config) Check() error {
	if len(c.Command) == 0 || c.Command[0] == "" {
		return errors.New(`needs a "command", such as ["gemini", "--acp"]`)
	}
	if _, ok := c.Modes[agent.ModeAsk]; !ok {
		return errors.New(`needs "modes" with at least "ask"`)
	}
	for mode, native := range c.Modes {
		if !mode.Valid() {
			return fmt.Errorf("has the mode %q: the hub's are plan, ask, edits and full", mode)
		}
		if native.Allows == "" {
			return fmt.Errorf(`needs "allows" to say what its mode %s lets it do`, mode)
		}
	}
	return nil
}

// A Driver runs one configured agent.
type Driver struct {
	Config
	Launcher *child.Launcher
	Home     string
	// Forgot, if set, reports that the agent has no files of a session.
	Forgot func(id string) bool
	// NewGate, if set, is called for each turn.
	NewGate func() (Gate, error)
	// NewMonitor, if set, is called for each process once it has opened its session.
	NewMonitor func(session string) Monitor
}

// Agent describes the agent to the hub.
func (d *Driver) Agent() agent.Agent {
	allows := map[agent.Mode]string{}
	for mode, native := range d.Modes {
		allows[mode] = native.Allows
	}
	return agent.Agent{Program: d.Command[0], Allows: allows, Driver: d}
}
