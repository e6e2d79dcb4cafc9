package harness

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A Pane is a terminal: one of a tmux server that is the home's own.
type Pane struct {
	ID string

	t    testing.TB
	home *Home
}

// OpenPane runs a program in a window of its own. The arguments can begin with variables, as for env.
func (h *Home) OpenPane(t testing.TB, columns, rows int, argv ...string) Pane {
	Need(t, "tmux")
	p := Pane{t: t, home: h}
	window := []string{"new-session", "-d", "-P", "-F", "#{pane_id}", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows), "env"}
	p.ID = p.Tmux(append(window, argv...)...)
	return p
}

// Tmux runs one of tmux's commands on the pane's server.
func (p Pane) Tmux(args ...string) string {
	p.t.Helper()
	socket := filepath.Join(p.home.Env["TMPDIR"], "tmux")
	return strings.TrimRight(p.home.MustRun(p.t, "tmux", append([]string{"-u", "-f", os.DevNull, "-S", socket}, args...)...), "\n")
}

// Screen is the text on show.
func (p Pane) Screen() string { return p.Tmux("capture-pane", "-p", "-t", p.ID) }

// WaitUntil returns the first screen that is as wanted. If there is none, the last is in the test's log.
func (p Pane) WaitUntil(what string, isWanted func(screen string) bool) (screen string) {
	p.t.Helper()
	defer func() {
		if p.t.Failed() || os.Getenv("E2E_SHOW_SCREENS") != "" {
			p.t.Logf("waiting for %s:\n%s", what, screen)
		}
	}()
	Eventually(p.t, what, func() bool {
		screen = p.Screen()
		return isWanted(screen)
	})
	return screen
}

// WaitFor takes regular expressions, which must all match one screen. One that starts with "!" must not.
func (p Pane) WaitFor(patterns ...string) string {
	p.t.Helper()
	return p.WaitUntil(strings.Join(patterns, " and "), func(screen string) bool {
		for _, pattern := range patterns {
			pattern, isUnwanted := strings.CutPrefix(pattern, "!")
			if regexp.MustCompile(pattern).MatchString(screen) == isUnwanted {
				return false
			}
		}
		return true
	})
}

// Keys presses keys, named as for tmux's send-keys.
func (p Pane) Keys(keys ...string) { p.Tmux(append([]string{"send-keys", "-t", p.ID}, keys...)...) }

// Say types at Claude Code's prompt. Enter sent with the text would count as part of a paste.
func (p Pane) Say(text string) {
	p.t.Helper()
	p.WaitFor(`─\n[❯>!]`, "!esc to interrupt")
	p.Keys("-l", text)
	p.WaitFor(`─\n[❯>!]\P{L}?` + regexp.QuoteMeta(strings.TrimPrefix(text, "!")))
	p.Keys("Enter")
}
