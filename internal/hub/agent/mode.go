package agent

import "slices"

// A Mode is how much an agent may do unasked.
type Mode string

const (
	ModePlan  Mode = "plan"
	ModeAsk   Mode = "ask"
	ModeEdits Mode = "edits"
	ModeFull  Mode = "full"
)

// Modes run from the least allowed to the most.
var Modes = []Mode{ModePlan, ModeAsk, ModeEdits, ModeFull}

// Valid reports whether m is one of Modes.
func (m Mode) Valid() bool { return slices.Contains(Modes, m) }

// Forbids reports whether the hub itself refuses an action, whatever the CLI would allow.
func (m Mode) Forbids(action Action) bool {
	return m == ModePlan && (action == Edit || action == Execute)
}

// PlanRefusal is the reason given for what ModePlan forbids.
const PlanRefusal = "Plan mode: the hub allows no writes and no shell commands. Present a plan instead."
