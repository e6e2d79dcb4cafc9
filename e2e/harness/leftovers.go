package harness

import (
	"slices"
	"strings"
	"syscall"
	"testing"
)

// A Running is a live process that belongs to a home.
type Running struct {
	PID     int
	Command string // the arguments, joined by spaces
}

// Processes lists what runs in the home, orphans too, whose command line contains text.
func (h *Home) Processes(text string) []Running {
	return slices.DeleteFunc(processesIn(h.Dir), func(p Running) bool { return !strings.Contains(p.Command, text) })
}

// WaitGone fails the test unless every process that Processes(text) lists comes to an end.
func (h *Home) WaitGone(t testing.TB, text string) {
	t.Helper()
	if !poll(Patience, func() bool { return len(h.Processes(text)) == 0 }) {
		t.Fatalf("left running: %v", h.Processes(text))
	}
}

func (h *Home) killProcesses(t testing.TB) {
	gone := poll(Patience, func() bool {
		left := append(processesIn(h.Dir), processesAtRoot(h.Dir)...)
		for _, p := range left {
			syscall.Kill(p.PID, syscall.SIGKILL)
		}
		return len(left) == 0
	})
	if !gone {
		t.Errorf("cannot kill %v", h.Processes(""))
	}
}
