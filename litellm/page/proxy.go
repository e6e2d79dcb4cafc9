package page

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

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
	s := section{Title: "Your spend", Figures: ledgerFigures(r.Ledger, r.Cycle), Tables: []table{keyTable(r)}}
	if r.Ledger == nil {
		s.Lead = sentence("your ledger is unknown: " + r.LedgerGap)
		return s
	}
	own := r.Headline()
	if own != nil && own.Scope == litellm.ScopeTeam {
		own = nil // the team's chart has that pace
	}
	s.Chart = cycleChart(r.Ledger, r.Cycle, own, colours)
	if s.Chart != nil && s.Chart.Pace != nil && own.Scope == litellm.ScopeKeys && len(own.Names) < len(r.Keys) {
		s.Chart.Pace.Label += "; the bars are of all your keys"
	}
	s.Tables = append(s.Tables, modelTable(r.Ledger, colours), tokenTable(r.Ledger), monthTable(r))
	return s
}

func teamSection(r *litellm.Report, colours palette) section {
	s := section{Title: "Team " + r.Team.Name, Figures: ledgerFigures(r.Team.Ledger, r.Cycle)}
	if r.Team.Ledger == nil {
		s.Lead = sentence("the team's ledger is unknown: " + r.Team.Gap)
		return s
	}
	var budget *litellm.Budget
	if i := slices.IndexFunc(r.Budgets, func(b litellm.Budget) bool { return b.Scope == litellm.ScopeTeam }); i >= 0 {
		budget = &r.Budgets[i]
	}
	s.Chart = cycleChart(r.Team.Ledger, r.Cycle, budget, colours)
	s.Tables = []table{memberTable(r)}
	if slices.ContainsFunc(r.Members, func(m litellm.Member) bool { return len(m.GuessedKeys) > 0 }) {
		s.Notes = []string{"A guess is a retired key, whose owner the proxy no longer names. It goes to the one member who has a live key " +
			"of the same alias, or else whose email starts with the alias's first word. All other keys are matched exactly."}
	}
	return s
}

func ledgerFigures(ledger *litellm.Ledger, cycle litellm.Cycle) *figures {
	none := unknown("no ledger")
	today, yesterday, week, inCycle := none, none, none, none
	if ledger != nil {
		today, yesterday, week, inCycle = money(ledger.Today), money(ledger.Yesterday), money(ledger.Week), money(ledger.Cycle)
		week.Detail, inCycle.Detail = humanize.USD(ledger.SinceMonday)+" since Monday", "since "+shortDay(cycle.FirstDay)
	}
	return &figures{ledgerDays, []tile{{"Today", today}, {"Yesterday", yesterday}, {"Last 7 days", week}, {"This cycle", inCycle}}}
}

// cycleChart draws a ledger's days, with room for the rest of the cycle and the pace to b's cap.
func cycleChart(ledger *litellm.Ledger, cycle litellm.Cycle, b *litellm.Budget, colours palette) *chart {
	const maxPastDays, maxDaysAhead = 62, 31
	var days []Day
	for _, day := range ledger.Days[max(0, len(ledger.Days)-maxPastDays):] {
		days = append(days, Day(day))
	}
	if len(days) == 0 {
		return nil
	}
	today, _ := time.Parse(time.DateOnly, days[len(days)-1].Date)
	for ahead := 1; ahead <= maxDaysAhead && days[len(days)-1].Date < cycle.LastDay; ahead++ {
		days = append(days, Day{Date: today.AddDate(0, 0, ahead).Format(time.DateOnly)})
	}
	perDay, paced := 0.0, b != nil && b.Cap != nil && !b.Start.IsZero()
	if paced {
		perDay = *b.Cap / (b.Reset.Sub(b.Start).Hours() / 24)
	}
	c := newChart("Daily spend by model", ledgerDays, days, perDay, colours)
	earlier := 0
	for ; earlier < len(days) && days[earlier].Date < cycle.FirstDay; earlier++ {
		c.Bars[earlier].Earlier = true
	}
	if paced {
		c.Pace = &pace{
			Label:  fmt.Sprintf("%s a day is the pace to the %s cap of %s", humanize.USD(perDay), humanize.USD(*b.Cap), b.Title()),
			Height: 100 * min(perDay/c.top, 1),
			Left:   100 * float64(earlier) / float64(len(days)),
		}
	}
	return c
}

func failureSection(err error) section {
	over, ok := errors.AsType[*litellm.OverBudgetError](err)
	if !ok {
		return section{Title: "The proxy could not be read", Alert: sentence(err.Error())}
	}
	s := section{Title: "Over budget", Alert: sentence(over.Error())}
	if over.Spend != nil && over.Cap != nil {
		card := newGauge(litellm.Budget{Spend: *over.Spend, Cap: over.Cap})
		card.Title = capitalised(cmp.Or(over.Owner, "you"))
		s.Gauges = []gauge{card}
	}
	return s
}
