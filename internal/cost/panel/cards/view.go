// Package cards turns the figures of one moment into the panel's cards. It reads
// nothing but the user's Arrangement. Start with [View.Draw].
package cards

import (
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	// HistoryDays is how far back a View's History must reach: 30 days, and the 30 before them.
	HistoryDays = 2 * monthDays
	monthDays   = 30
	staleAfter  = 3 * time.Minute
)

// A View is all that the cards show.
type View struct {
	Now     time.Time
	ReadAt  time.Time     // when History was last whole; zero until it has been
	Refresh time.Duration // how often History is read
	EndedAt time.Time     // when the session ended, if it has

	History      usage.History
	Repositories map[string]string
	Prices       *models.Table

	SessionID, Directory string
	NoSession            string // why there is no SessionID
	Window               Window
	Cache                Cache
	UnrecordedUSD        float64 // what Claude Code counts for the session beyond its transcripts
	RestartTokens        int64
	ReplyRows            int

	Subscription limits.Subscription
	Limits       []limits.Limit
	UsesAPIKey   bool

	Gateway gateway.Status // zero without one
	Markers []gateway.Marker

	Problems []string
}

// A Window is how much context the session can hold before it is compacted.
type Window struct {
	Tokens    int64 // 0 if unknown
	OfModel   int64 // what the model could hold
	CompactAt int64 // 0 if unknown
	IsCapped  bool  // by CLAUDE_CODE_DISABLE_1M_CONTEXT
}

// A Cache is the main conversation's prompt cache.
type Cache struct {
	ExpiresAt time.Time // zero when nothing is cached
	Lifetime  time.Duration
	Tokens    int64 // to be written again once it is cold
}

// A snapshot is a View at one width, with the sums that several cards need.
type snapshot struct {
	View
	width    int // of a card's body
	session  usage.Session
	replies  []usage.Turn
	today    usage.History
	month    usage.History
	forecast usage.Forecast
	block    usage.Block // zero when none is open
}

// Draw lays the cards out for a width. A card with nothing to say is left out.
func (v View) Draw(a Arrangement, width int) Page {
	s := &snapshot{View: v, width: ui.Inner(width), forecast: v.History.Forecast(v.Now)}
	s.session, _ = v.History.Session(v.SessionID)
	s.replies = s.session.Turns()
	s.today, s.month = s.since(usage.DaysAgo(v.Now, 0)), s.since(usage.DaysAgo(v.Now, monthDays-1))
	s.block = s.openBlock()

	draw := map[string]func() ui.Card{"session": s.sessionCard, "turns": s.repliesCard, "machine": s.machineCard}
	if !v.ReadAt.IsZero() { // part of the history would give wrong figures
		draw["plan"], draw["savings"], draw["today"] = s.limitsCard, s.savingsCard, s.todayCard
		draw["sessions"], draw["days"], draw["projects"] = s.sessionsCard, s.daysCard, s.projectsCard
	}
	page := Page{Status: v.status(), width: width, table: -1}
	for _, name := range a.shown() {
		if draw[name] == nil {
			continue
		}
		if card := draw[name](); len(card.Body) > 0 {
			if name == "turns" {
				page.table = len(page.cards)
			}
			page.cards = append(page.cards, card)
		}
	}
	return page
}

func (s *snapshot) since(start time.Time) usage.History {
	return s.History.Between(start, usage.DaysAgo(s.Now, -1))
}

func (v View) status() ui.Line {
	stopped := func(at time.Time) ui.Line {
		return ui.Text(ui.High, "stopped "+humanize.Duration(v.Now.Sub(at))+" ago")
	}
	switch {
	case !v.EndedAt.IsZero():
		return stopped(v.EndedAt)
	case v.ReadAt.IsZero():
		return ui.Text(ui.Raised, "reading transcripts…")
	case v.Now.Sub(v.ReadAt) > max(staleAfter, v.Refresh+time.Minute):
		return stopped(v.ReadAt)
	case v.Refresh > staleAfter:
		return ui.Join(ui.Text(ui.Normal, "live"), ui.Text(ui.Dim, " · others as of "+clock(v.ReadAt, v.Now)))
	}
	return ui.Join(ui.Text(ui.Normal, "live"), ui.Text(ui.Dim, " · "+clock(v.ReadAt, v.Now)))
}

// openBlock is the subscription's own 5-hour window where that is known, and otherwise a guess from the calls.
func (s *snapshot) openBlock() usage.Block {
	if limit, _ := limits.Find(s.Limits, limits.FiveHours); limit.ResetsAt.After(s.Now) {
		return s.History.BlockUntil(limit.ResetsAt)
	}
	block, _ := s.since(usage.DaysAgo(s.Now, 7)).ActiveBlock(s.Now)
	return block
}
