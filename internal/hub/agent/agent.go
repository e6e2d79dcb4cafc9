// Package agent is what the hub knows of a coding agent: one interface, Driver,
// and one event type, Event. The dialects live in its subpackages.
package agent

import (
	"context"
	"strings"
	"time"
	"unicode"
)

// An Agent is a CLI that the hub can offer.
type Agent struct {
	Name    string
	Program string          // the executable, looked up at each use
	Allows  map[Mode]string // the modes it has, each with what it really allows
	Driver
}

// A Driver speaks one CLI's protocol.
type Driver interface {
	// Run starts the CLI, serves its turns and returns once the CLI has gone.
	// When ctx ends, so does every process that it started.
	Run(ctx context.Context, process Process) error
	// Catalog asks the CLI what it offers in a folder, with no model call.
	Catalog(ctx context.Context, dir string) (Catalog, error)
	// Saved lists the CLI's own sessions in a folder, or everywhere if dir is "".
	Saved(ctx context.Context, dir string) ([]Saved, error)
	// History replays one of the CLI's sessions, from 0 or from the place that an earlier call returned.
	History(ctx context.Context, id, dir string, from int64, emit func(Event)) (next int64, err error)
	// Probe looks at one of the CLI's sessions cheaply, without starting the CLI.
	Probe(id, dir string) Probe
}

// A Process is what one start of a CLI is given. It serves a turn, and more if background work keeps it.
type Process struct {
	Dir     string
	Session string // the CLI's own id, or "" to start a session
	Model   string // "" leaves the choice to the CLI
	Effort  string // likewise; only ever what the driver has reported
	Mode    Mode
	Uploads string       // a folder outside Dir that the agent may read
	Inputs  <-chan Input // starts with a Message
	Emit    func(Event)
}

// An Input is something the user does during a turn. One field is set.
type Input struct {
	Message *Message
	Answer  *Answer
	Mode    Mode
	Model   string
}

// A Message is a prompt. The driver emits Taken once the agent has it; one that
// is never taken goes to the next turn.
type Message struct{ ID, Text string }

// Command splits a slash command, such as "/model opus". The name is "" for any other message.
func (m Message) Command() (name, arguments string) {
	name = m.Text
	if i := strings.IndexFunc(m.Text, unicode.IsSpace); i >= 0 {
		name, arguments = m.Text[:i], strings.TrimSpace(m.Text[i:])
	}
	if strings.LastIndex(name, "/") != 0 { // not a path either
		return "", ""
	}
	return name, arguments
}

// IsCommand reports whether the message is a slash command, which cannot join a running turn.
func (m Message) IsCommand() bool {
	name, _ := m.Command()
	return name != ""
}

// A Catalog is what a CLI offers. A nil list is unknown.
type Catalog struct {
	Models   []Choice `json:"models"`
	Commands []Choice `json:"commands"`
}

// A Choice is one entry of a menu.
type Choice struct {
	ID     string `json:"id"`
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
}

// Saved is a session in the CLI's own store.
type Saved struct {
	ID      string    `json:"id"`
	Dir     string    `json:"dir"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
}

// A Probe is the outward state of a saved session.
type Probe struct {
	Open   bool   // a process that the hub did not start has it open
	Nearby bool   // one runs in its folder and may have it open; the CLI does not say
	Stamp  string // changes when the CLI's transcript does
}

// FollowUpWait is how soon the end of the last background task begins a turn of its own, if it does at all.
const FollowUpWait = 5 * time.Second

// MaxSaved is how many of a CLI's newest sessions are listed.
const MaxSaved = 50
