package panel_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// A pane is one of a tmux server that is the home's own.
type pane struct {
	t    testing.TB
	home *harness.Home
	id   string
}

// openPane runs a program in a window of its own.
func openPane(t testing.TB, home *harness.Home, columns, rows int, argv ...string) pane {
	harness.Need(t, "tmux")
	p := pane{t: t, home: home}
	size := []string{"-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows)}
	p.id = p.tmux(append(append([]string{"new-session", "-d", "-P", "-F", "#{pane_id}"}, size...), append([]string{"env"}, argv...)...)...)
	return p
}

func (p pane) tmux(args ...string) string {
	p.t.Helper()
	socket := filepath.Join(p.home.Env["TMPDIR"], "tmux")
	return strings.TrimRight(p.home.MustRun(p.t, "tmux", append([]string{"-u", "-f", os.DevNull, "-S", socket}, args...)...), "\n")
}

func (p pane) get(format string) string { return p.tmux("display-message", "-p", "-t", p.id, format) }

func (p pane) screen() string { return p.tmux("capture-pane", "-p", "-t", p.id) }

// record gives the bytes that the program writes to its terminal from now on.
func (p pane) record() (written func() string) {
	file := p.home.Write(p.t, "written", "")
	p.tmux("pipe-pane", "-t", p.id, "cat >> "+shellquote.Join(file))
	return func() string { return p.home.Read(p.t, file) }
}

// waitUntil returns the first screen that is as wanted. If there is none, the last is in the test's log.
func (p pane) waitUntil(what string, isWanted func(screen string) bool) (screen string) {
	p.t.Helper()
	defer func() {
		if p.t.Failed() || os.Getenv("E2E_SHOW_SCREENS") != "" {
			p.t.Logf("waiting for %s:\n%s", what, screen)
		}
	}()
	harness.Eventually(p.t, what, func() bool {
		screen = p.screen()
		return isWanted(screen)
	})
	return screen
}

// waitFor takes regular expressions, which must all match one screen. One that starts with "!" must not.
func (p pane) waitFor(patterns ...string) string {
	p.t.Helper()
	return p.waitUntil(strings.Join(patterns, " and "), func(screen string) bool {
		for _, pattern := range patterns {
			pattern, isUnwanted := strings.CutPrefix(pattern, "!")
			if regexp.MustCompile(pattern).MatchString(screen) == isUnwanted {
				return false
			}
		}
		return true
	})
}

func (p pane) keys(keys ...string) { p.tmux(append([]string{"send-keys", "-t", p.id}, keys...)...) }

// say types at Claude Code's prompt. Enter sent with the text would count as part of a paste.
func (p pane) say(text string) {
	p.t.Helper()
	p.waitFor(`─\n[❯>!]`, "!esc to interrupt")
	p.keys("-l", text)
	p.waitFor(`─\n[❯>!]\P{L}?` + regexp.QuoteMeta(strings.TrimPrefix(text, "!")))
	p.keys("Enter")
}

func (p pane) click(label string) {
	p.t.Helper()
	for row, line := range strings.Split(p.waitFor(regexp.QuoteMeta(label)), "\n") {
		if before, _, found := strings.Cut(line, label); found {
			at := fmt.Sprintf("\x1b[<0;%d;%d", uniseg.StringWidth(before)+3, row+1)
			p.keys("-l", at+"M"+at+"m")
			return
		}
	}
}

func (p pane) resize(columns, rows int) {
	p.tmux("resize-window", "-t", p.id, "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows))
}

func (p pane) neighbours() (others []pane) {
	for id := range strings.FieldsSeq(p.tmux("list-panes", "-t", p.id, "-F", "#{pane_id}")) {
		if id != p.id {
			others = append(others, pane{p.t, p.home, id})
		}
	}
	return others
}

func (p pane) waitForSplit() pane {
	p.t.Helper()
	p.waitUntil("a split", func(string) bool { return len(p.neighbours()) > 0 })
	return p.neighbours()[0]
}
