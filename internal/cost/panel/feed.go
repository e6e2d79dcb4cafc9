package panel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
)

// The range of the cards' width. Claude Code draws at most 100,000 characters, and cards gain nothing from more columns.
const (
	Narrowest = 20
	Widest    = 100
)

const sidebarWidth = 58

// heartbeat is well inside the three minutes of silence after which the mod says "stopped".
const heartbeat = time.Minute

// A frame is one line of the feed.
type frame struct {
	Rows        []ui.Node `json:"rows"` // the header, then the cards
	Toasts      []string  `json:"toasts,omitempty"`
	IsPinned    bool      `json:"isPinned"`
	ReportFile  string    `json:"reportFile"`
	NeedsReport bool      `json:"needsReport"`
}

// Feed writes a line of JSON for the mod whenever the cards change, until the Claude Code of its Target ends.
func (p *Panel) Feed(ctx context.Context, out io.Writer) error {
	if err := p.state.Make(); err != nil {
		return err
	}
	p.state.Sweep()
	reportFile := p.state.Report(p.config.PID)
	os.Remove(reportFile) // of an earlier process with this id
	defer os.Remove(reportFile)

	mod := newModWriter(out)
	p.look(time.Now()) // the first frame does not wait for the ledger
	for changed := true; ctx.Err() == nil && !p.follower.isOver(); changed = p.update(ctx, time.Now()) {
		if now := time.Now(); changed {
			if err := mod.send(p.frame(reportFile, now), now); err != nil {
				return err
			}
		}
		time.Sleep(p.tick(time.Now()))
	}
	return nil
}

type modWriter struct {
	lines  *json.Encoder
	sent   frame
	sentAt time.Time
}

func newModWriter(out io.Writer) *modWriter {
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)
	return &modWriter{lines: lines}
}

// send skips a frame that is like the last: Claude Code takes longer to draw one than it takes to lay out.
func (w *modWriter) send(next frame, now time.Time) error {
	now = now.Round(0) // as the mod's clock, which runs on while a laptop sleeps
	if !next.NeedsReport && now.Sub(w.sentAt) < heartbeat && reflect.DeepEqual(next, w.sent) {
		return nil
	}
	w.sent, w.sentAt = next, now
	return w.lines.Encode(next)
}

func (p *Panel) frame(reportFile string, now time.Time) frame {
	view := p.view(now)
	page := view.Draw(p.arrangement, cardWidth(cmp.Or(p.fromMod.Columns, sidebarWidth)))
	f := frame{
		Rows:        []ui.Node{page.Header(ui.Button("hide", "Hide", "")).Tree()},
		IsPinned:    !p.arrangement.Unpinned,
		ReportFile:  reportFile,
		NeedsReport: p.fromMod.Session == "" || p.fromMod.Session != p.sessionID,
	}
	for _, row := range page.Rows() {
		f.Rows = append(f.Rows, row.Tree())
	}
	if p.fromMod.Session == "" {
		return f // whether this session is on a subscription is not known yet
	}
	for _, toast := range view.Toasts() {
		if toast.IsForEachSession {
			toast.Key += fmt.Sprintf("-%d-%d", p.follower.process.PID, p.follower.process.Start)
		}
		if p.state.Claim(toast.Key) {
			f.Toasts = append(f.Toasts, toast.Text)
		}
	}
	return f
}

func cardWidth(columns int) int { return min(max(columns, Narrowest), Widest) }
