package panel_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

// A pane is a terminal, with what only the panel's tests ask of one.
type pane struct {
	harness.Pane
	t    testing.TB
	home *harness.Home
}

func openPane(t testing.TB, home *harness.Home, columns, rows int, argv ...string) pane {
	return pane{home.OpenPane(t, columns, rows, argv...), t, home}
}

func (p pane) get(format string) string { return p.Tmux("display-message", "-p", "-t", p.ID, format) }

// record gives the bytes that the program writes to its terminal from now on.
func (p pane) record() (written func() string) {
	file := p.home.Write(p.t, "written", "")
	p.Tmux("pipe-pane", "-t", p.ID, "cat >> "+shellquote.Join(file))
	return func() string { return p.home.Read(p.t, file) }
}

func (p pane) click(label string) {
	p.t.Helper()
	for row, line := range strings.Split(p.WaitFor(regexp.QuoteMeta(label)), "\n") {
		if before, _, found := strings.Cut(line, label); found {
			at := fmt.Sprintf("\x1b[<0;%d;%d", uniseg.StringWidth(before)+3, row+1)
			p.Keys("-l", at+"M"+at+"m")
			return
		}
	}
}

func (p pane) resize(columns, rows int) {
	p.Tmux("resize-window", "-t", p.ID, "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows))
}

func (p pane) neighbours() (others []pane) {
	for id := range strings.FieldsSeq(p.Tmux("list-panes", "-t", p.ID, "-F", "#{pane_id}")) {
		if id != p.ID {
			other := p
			other.ID = id
			others = append(others, other)
		}
	}
	return others
}

func (p pane) waitForSplit() pane {
	p.t.Helper()
	p.WaitUntil("a split", func(string) bool { return len(p.neighbours()) > 0 })
	return p.neighbours()[0]
}
