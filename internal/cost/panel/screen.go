package panel

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/term"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/cards"
)

const (
	// The other screen, with no cursor and no wrapping; and back.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
	clearLine   = "\x1b[2K"
)

// A Style turns a line into text: [ui.Line.ANSI], or [ui.Line.String] for no colour.
type Style func(ui.Line) string

// Print writes every card once.
func (p *Panel) Print(ctx context.Context, out io.Writer, style Style, columns int) error {
	for p.update(ctx, time.Now()); p.nextRefresh.IsZero(); p.update(ctx, time.Now()) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	p.gatewayPoller.Wait()
	page := p.view(time.Now()).Draw(p.arrangement, cardWidth(columns))
	var text strings.Builder
	for _, row := range slices.Insert(page.Rows(), 0, page.Header(nil)) {
		text.WriteString(strings.TrimRight(style(row), " ") + "\n")
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// Screen fills a terminal with the cards until q is pressed or the Claude Code of its Target ends.
func (p *Panel) Screen(ctx context.Context, in, out *os.File, style Style) error {
	if p.config.PID != 0 && p.state.Make() == nil { // tells the SessionStart hook that the panel is up
		p.state.Sweep()
		lock := flock.New(p.state.PanelLock(p.config.PID))
		lock.RLock()
		defer lock.Unlock()
	}
	keys := make(chan string)
	if cooked, err := term.MakeRaw(int(in.Fd())); err == nil {
		defer term.Restore(int(in.Fd()), cooked)
		go readKeys(in, keys)
	}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	out.WriteString(enterScreen)
	defer out.WriteString(leaveScreen)

	ticks := time.NewTimer(busyTick)
	defer ticks.Stop()
	p.look(time.Now())
	scroll, opened := 0, make(chan error)
	for changed := true; !p.follower.isOver(); {
		columns, height := terminal.Size(out)
		if changed {
			var rows []ui.Line
			rows, scroll = visible(p.view(time.Now()).Draw(p.arrangement, cardWidth(columns)), height, scroll)
			if _, err := out.WriteString(paint(rows, height, style)); err != nil {
				return err
			}
		}
		changed = true
		select {
		case <-ctx.Done():
			return nil
		case <-resized:
		case key, isOpen := <-keys:
			if !isOpen || strings.ContainsAny(key, "q\x03\x04") {
				return nil
			}
			if key == cards.DashboardKey && p.gateway != nil {
				go func() { opened <- p.gateway.Open(ctx) }()
			}
			scroll = scrolled(scroll, key, height)
		case p.openErr = <-opened:
		case <-ticks.C:
			changed = p.update(ctx, time.Now())
			ticks.Reset(p.tick(time.Now()))
		}
	}
	return nil
}

func readKeys(in io.Reader, keys chan<- string) {
	defer close(keys)
	for buffer := make([]byte, 256); ; {
		n, err := in.Read(buffer)
		if err != nil {
			return
		}
		keys <- string(buffer[:n])
	}
}

// scrolled counts, as one read can hold several presses.
func scrolled(scroll int, pressed string, height int) int {
	page := max(height-2, 1)
	for key, rows := range map[string]int{"j": 1, "\x1b[B": 1, "k": -1, "\x1b[A": -1, " ": page, "\x1b[6~": page, "b": -page, "\x1b[5~": -page} {
		scroll += rows * strings.Count(pressed, key)
	}
	return scroll
}

// visible is the header and the rows that fit under it, with scroll brought within range.
func visible(page cards.Page, height, scroll int) ([]ui.Line, int) {
	all, room := page.Rows(), max(height-1, 0)
	if len(all) <= room {
		return slices.Insert(all, 0, page.Header(ui.Text(ui.Dim, "q quits"))), 0
	}
	scroll = min(max(scroll, 0), len(all)-room)
	rows := all[scroll : scroll+room]
	if scroll == 0 {
		rows = page.Fit(room)
	}
	return slices.Insert(rows, 0, page.Header(ui.Text(ui.Dim, "↑↓ more"))), scroll
}

// paint writes over every row of the screen, so nothing of an earlier frame or size is left.
func paint(rows []ui.Line, height int, style Style) string {
	lines := make([]string, height)
	for i := range lines {
		if lines[i] = clearLine; i < len(rows) {
			lines[i] += style(rows[i])
		}
	}
	return "\x1b[?2026h\x1b[H" + strings.Join(lines, "\r\n") + "\x1b[?2026l" // shown at once, where the terminal can
}
