// Package agent is what the hub knows of a coding agent: one interface, Driver,
// and one event type, Event. The dialects live in its subpackages.
package agent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
)

// An Agent is a CLI that the hub can offer.
type Agent struct {
	Name    string
	Program string          // the executable, looked up at each use
	Allows  map[Mode]string // the modes it has, each with what it really allows
	// Environ is the NAME=value entries that move the CLI's folder, which a terminal needs too.
	Environ []string
	Driver
	Files Files // nil if the hub cannot read the CLI's own files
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
	// History replays one of the CLI's sessions, from the start or from the place that an earlier call returned.
	// If the CLI saves a message under its [Message.UUID], what is read from a row of the user's has that row's ID.
	History(ctx context.Context, id, dir string, from Place, emit func(Event)) (next Place, err error)
}

// Files are what a CLI keeps on disk. Looking at them is cheap, and starts no CLI.
type Files interface {
	// Transcript is a session's path, and a stamp that changes when its history does. Both are "" if it has none.
	Transcript(id string) (path, stamp string)
	// Holders looks at the running processes once, and then answers for any session.
	Holders() func(id, dir string) holder.Holders
	// Resume is the command that opens a session in a terminal.
	Resume(id string) []string
}

// A Place is how far a transcript has been read. The zero value is its start.
type Place struct {
	Offset int64 `json:"offset,omitempty"`
	// Row is the id of a row before Offset. If it is no longer at RowAt, the file has been written anew.
	Row   string `json:"row,omitempty"`
	RowAt int64  `json:"rowAt,omitempty"`
}

// A Process is what one start of a CLI is given. It serves a turn, and more if background work keeps it.
type Process struct {
	Dir     string
	Session string // the CLI's own id, or "" to start a session
	// HasHistory is false if the CLI has never saved anything of that session, so has nothing to forget.
	HasHistory bool
	Model      string // "" leaves the choice to the CLI
	Effort     string // likewise; only ever what the driver has reported
	Mode       Mode
	Uploads    string       // a folder outside Dir that the agent may read
	Inputs     <-chan Input // starts with a Message
	Emit       func(Event)
}

// An Input is something the user does during a turn. One field is set.
type Input struct {
	Message *Message
	Answer  *Answer
	Mode    Mode
	Model   string
}

// A Message is a prompt. The driver emits Taken once the agent has it, or Returned if
// the agent refuses it. One that gets neither goes to the next turn.
type Message struct{ ID, Text string }

// UUID stands for the ID where a CLI wants one.
func (m Message) UUID() string {
	b := sha256.Sum256([]byte(m.ID))
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}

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

// FollowUpWait is how soon the end of the last background task begins a turn of its own, if it does at all.
const FollowUpWait = 5 * time.Second

// MaxSaved is how many of a CLI's newest sessions are listed.
const MaxSaved = 50
