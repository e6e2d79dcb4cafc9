package page

import (
	"fmt"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

const (
	ledgerDays  = "ledger · UTC days"
	ledgerCycle = "ledger · this cycle"
)

func reportSections(r *litellm.Report) []section {
	colours := palette{}
	sections := []section{budgetSection(r), ownSection(r, colours)}
	if r.Team != nil {
		sections = append(sections, teamSection(r, colours))
	}
	return sections
}

func budgetSection(r *litellm.Report) section {
	s := section{
		Title: fmt.Sprintf("Cycle of %s to %s", shortDay(r.Cycle.FirstDay), shortDay(r.Cycle.LastDay)),
		Lead: "Set by " + r.Cycle.Basis + ". Counters are what caps are enforced against, each over its own period. " +
			"The ledger says where the money went, and can differ from them by a few per cent.",
		Notes: r.Notes,
	}
	for _, b := range r.Budgets {
		s.Gauges = append(s.Gauges, budgetGauge(b, r.GeneratedAt))
		if b.Over() && !b.Overdue && !b.Idle() {
			s.Alert += fmt.Sprintf("Over budget: %s has spent %s against a cap of %s. ", b.Title(), humanize.USD(b.Spend), humanize.USD(*b.Cap))
		}
	}
	if len(s.Gauges) == 0 {
		s.Notes = append(slices.Clone(s.Notes), "The proxy shows no counter with a cap or a period for this key.")
	}
	return s
}

func ownSection(r *litellm.Report, colours palette) section {
	s := section{Title: "Your spend", Figures: windows(r.Ledger, r.Cycle), Tables: []table{keyTable(r)}}
	if r.Ledger == nil {
		s.Lead = sentence("your ledger is unknown: " + r.LedgerGap)
		return s
	}
	own := r.Headline()
	if own != nil && own.Scope == litellm.ScopeTeam {
		own = nil // the team's chart has that pace
	}
	s.Chart = cycleChart(r.Ledger.Days, r.Cycle, own, colours)
	if s.Chart != nil && s.Chart.Pace != nil && own.Scope == litellm.ScopeKeys && len(own.Names) < len(r.Keys) {
		s.Chart.Pace.Label += "; the bars are of all your keys"
	}
	s.Tables = append(s.Tables, modelTable(r.Ledger, colours), tokenTable(r.Ledger), monthTable(r))
	return s
}

func teamSection(r *litellm.Report, colours palette) section {
	s := section{Title: "Team " + r.Team.Name, Figures: windows(r.Team.Ledger, r.Cycle)}
	if r.Team.Ledger == nil {
		s.Lead = sentence("the team's ledger is unknown: " + r.Team.Gap)
		return s
	}
	var budget *litellm.Budget
	if i := slices.IndexFunc(r.Budgets, func(b litellm.Budget) bool { return b.Scope == litellm.ScopeTeam }); i >= 0 {
		budget = &r.Budgets[i]
	}
	s.Chart = cycleChart(r.Team.Ledger.Days, r.Cycle, budget, colours)
	s.Tables = []table{memberTable(r)}
	if slices.ContainsFunc(r.Members, func(m litellm.Member) bool { return len(m.GuessedKeys) > 0 }) {
		s.Notes = []string{"A guess is a retired key, whose owner the proxy no longer names. It goes to the one member who has a live key " +
			"of the same alias, or else whose email starts with the alias's first word. All other keys are matched exactly."}
	}
	return s
}

func windows(ledger *litellm.Ledger, cycle litellm.Cycle) *figures {
	tiles := []tile{{Label: "Today"}, {Label: "Yesterday"}, {Label: "Last 7 days"}, {Label: "This cycle"}}
	cells := slices.Repeat([]cell{unknown("no ledger")}, len(tiles))
	if ledger != nil {
		cells = []cell{money(ledger.Today), money(ledger.Yesterday), money(ledger.Week), money(ledger.Cycle)}
		cells[2].Detail = humanize.USD(ledger.SinceMonday) + " since Monday"
		cells[3].Detail = "since " + shortDay(cycle.FirstDay)
	}
	for i := range tiles {
		tiles[i].cell = cells[i]
	}
	return &figures{Source: ledgerDays, Tiles: tiles}
}
