package tab

import (
	"errors"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/litellm"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
)

// Where a document's today and yesterday come from.
const (
	sourceProxy = "litellm"
	sourceLocal = "local"
)

// A Document is cost.json.
type Document struct {
	Source string `json:"source"`
	litellm.Report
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

// standsIn reports whether d holds a proxy's figures, recent enough to outlast a failed run.
func (d *Document) standsIn(now time.Time) bool {
	return d.Source == sourceProxy && d.Error == "" && d.Age(now) < StaleAfter
}

func newDocument(r reading, now time.Time) *Document {
	d := &Document{Source: sourceProxy, Local: r.Local, OtherGateway: r.otherGateway}
	d.Report = litellm.Report{GeneratedAt: now.UTC().Truncate(time.Second), Members: []litellm.Member{}}
	switch {
	case r.Report != nil:
		d.Report = *r.Report
	case r.Failure != nil:
		d.Error = r.Failure.Error()
		d.OverBudget, _ = errors.AsType[*litellm.OverBudgetError](r.Failure)
	default:
		d.Source, d.Notes = sourceLocal, r.Notes
		d.Cycle = litellm.Cycle{Start: startOfMonth(now), Basis: "the calendar month, as there is no proxy"}
		if r.Local.Gap == "" {
			d.Today, d.Yesterday = dollars(r.Local.Today), dollars(r.Local.Yesterday)
		}
	}
	d.Chip = d.chip(now)
	return d
}

func dollars(v page.Value) *float64 {
	if !v.Known() {
		return nil
	}
	return &v.USD
}
