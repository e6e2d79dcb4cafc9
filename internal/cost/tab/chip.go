package tab

import (
	"fmt"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
)

// A Chip is the report in a few words: the sidebar's row, and the terminal's summary.
type Chip struct {
	Text    string   `json:"text"`
	Details []string `json:"details"`
	Alarm   bool     `json:"alarm,omitempty"` // a cap that binds the key in use is reached
	// Expires is when Text stops being today's: the day has ended, or no fresh report has come.
	Expires time.Time `json:"expires"`
}

const noToday = "today —"

func localChip(l *page.Local) Chip {
	if l.Gap != "" {
		return Chip{Text: noToday, Details: []string{l.Gap}}
	}
	return Chip{Text: fmt.Sprintf("today %v · at API rates", l.Today), Details: append([]string{
		"This machine's use of Claude Code, as its value at API rates",
		fmt.Sprintf("Yesterday %v, 7 days %v, this month %v (%s days)", l.Yesterday, l.Week, l.Month, l.Zone),
	}, l.Notes...)}
}

func proxyChip(r *litellm.Report) Chip {
	today, cycle, ledgerLine := "—", "—", "Your ledger is unknown: "+r.LedgerGap
	if l := r.Ledger; l != nil {
		today, cycle = humanize.USD(l.Today), humanize.USD(l.Cycle)
		ledgerLine = fmt.Sprintf("Ledger, in UTC days: yesterday %s, 7 days %s, cycle %s", humanize.USD(l.Yesterday), humanize.USD(l.Week), cycle)
	}
	var c Chip
	headline := r.Headline()
	if headline != nil {
		if cycle = humanize.Percent(*headline.Used()); headline.Overdue {
			cycle = "—"
		}
		c.Details = append(c.Details, "Cycle: "+budgetLine(*headline))
	}
	for i, b := range r.Budgets {
		over := b.Over() && !b.Overdue
		c.Alarm = c.Alarm || over && b.Binds
		if &r.Budgets[i] != headline && (over || b.Binds && b.Cap != nil || b.Scope == litellm.ScopeTeam) {
			c.Details = append(c.Details, "Counter: "+budgetLine(b))
		}
	}
	c.Text, c.Details = "today "+today+" · cycle "+cycle, append(c.Details, ledgerLine)
	return c
}

func budgetLine(b litellm.Budget) string {
	line := b.Title() + ", " + humanize.USD(b.Spend)
	switch {
	case b.Cap != nil:
		line += " of " + humanize.USD(*b.Cap) + " (" + humanize.Percent(*b.Used()) + ")"
	case b.OtherCaps != "":
		line += ", capped at " + b.OtherCaps
	default:
		line += " with no cap"
	}
	switch {
	case b.Overdue:
		return line + ", whose reset of " + b.Reset.Format("Jan 2") + " is overdue"
	case b.Over():
		line += ", over budget"
	}
	if !b.Reset.IsZero() {
		line += ", resets " + b.Reset.Format("Jan 2")
	}
	return line
}
