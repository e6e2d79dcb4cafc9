// Package procs reads the operating system's table of processes. A PID is
// reused, so a Process is a PID together with its start.
package procs

import (
	"os"
	"slices"
	"time"
)

// A Process is one that has not exited; a zombie has.
type Process struct {
	PID, Parent, Group int
	// Start is opaque but stable: clock ticks since boot on Linux, microseconds since 1970 on macOS.
	Start uint64
}

// Lineage is this process and its ancestors.
func Lineage() (lineage []Process) {
	for p, ok := Find(os.Getpid()); ok && !slices.ContainsFunc(lineage, p.Is); p, ok = Find(p.Parent) {
		lineage = append(lineage, p)
	}
	return lineage
}

// Is reports whether both are the same process. Its Parent changes when it is orphaned, so == would not do.
func (p Process) Is(other Process) bool { return p.PID == other.PID && p.Start == other.Start }

// Alive reports whether this very process still runs.
func (p Process) Alive() bool {
	now, ok := Find(p.PID)
	return ok && now.Is(p)
}

// StartedAt is the process's start on the wall clock, to within a second or so.
func (p Process) StartedAt() time.Time { return wallClock(p.Start) }
