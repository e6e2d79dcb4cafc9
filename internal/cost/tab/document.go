package tab

import (
	"errors"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/litellm"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// Where a document's today and yesterday come from.
const (
	sourceProxy = "litellm"
	sourceLocal = "local"
)

// A Document is cost.json.
type Document struct {
	Source string `json:"source"`

	// These keys are there whatever the source. They hide the Report's own.
	GeneratedAt time.Time        `json:"generatedAt"`
	Today       *float64         `json:"today"`
	Yesterday   *float64         `json:"yesterday"`
	Cycle       litellm.Cycle    `json:"cycle"`
	Members     []litellm.Member `json:"members"`
	Notes       []string         `json:"notes,omitempty"`

	*litellm.Report // nil unless the proxy gave one

	Error      string                   `json:"error,omitempty"` // why the proxy's figures are null
	OverBudget *litellm.OverBudgetError `json:"overBudget,omitempty"`
	// OtherGateway is the host of Claude Code's gateway, when that is not LiteLLM with a database.
	OtherGateway string      `json:"otherGateway,omitempty"`
	Local        *page.Local `json:"local"`
	Chip         Chip        `json:"chip"`

	written time.Time
}

// Age is how old a document read from disk is.
func (d *Document) Age(now time.Time) time.Duration {
	return max(now.Sub(d.GeneratedAt).Abs(), now.Sub(d.written))
}

// hasRecentReport reports whether d holds a proxy's figures, recent enough to outlast a failed run.
func (d *Document) hasRecentReport(now time.Time) bool {
	return d.Report != nil && d.Age(now) < StaleAfter
}

func newDocument(r reading, now time.Time) *Document {
	d := &Document{
		Source: sourceProxy, GeneratedAt: now.UTC().Truncate(time.Second), Members: []litellm.Member{},
		Report: r.Report, Local: r.Local, OtherGateway: r.otherGateway,
	}
	dayEnd := usage.DaysAgo(now.UTC(), -1)
	switch report := r.Report; {
	case report != nil:
		d.Today, d.Yesterday, d.Cycle, d.Members, d.Notes = report.Today, report.Yesterday, report.Cycle, report.Members, report.Notes
		d.Chip = proxyChip(report)
	case r.Failure != nil:
		d.Error = r.Failure.Error()
		d.Chip = Chip{Text: noToday, Details: []string{d.Error}}
		if d.OverBudget, d.Chip.Alarm = errors.AsType[*litellm.OverBudgetError](r.Failure); d.Chip.Alarm {
			d.Chip.Text += " · over budget"
		}
	default:
		d.Source, d.Notes, d.Chip, dayEnd = sourceLocal, r.Notes, localChip(r.Local), usage.DaysAgo(now, -1)
		d.Cycle.Start, d.Cycle.Basis = usage.DaysAgo(now, now.Day()-1), "the calendar month, as there is no proxy"
		if r.Local.Gap == "" {
			d.Today, d.Yesterday = dollars(r.Local.Today), dollars(r.Local.Yesterday)
		}
	}
	d.Chip.Expires = d.GeneratedAt.Add(min(StaleAfter, dayEnd.Sub(d.GeneratedAt)))
	return d
}

func dollars(v page.Value) *float64 {
	if !v.Known() {
		return nil
	}
	return &v.USD
}
