package litellm

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

func (f *facts) report() *Report {
	keys := f.keyRows()
	f.checkCounters(keys)
	cycle := f.cycle.days(f.now)
	r := &Report{
		GeneratedAt: f.now.Truncate(time.Second),
		Proxy:       f.host,
		Account:     cmp.Or(f.user.name, f.key.userID, "key "+keyName(f.key.alias)),
		Cycle:       Cycle{Start: f.cycle.start, Reset: f.cycle.reset, FirstDay: cycle.From.String(), LastDay: cycle.To.String(), Basis: f.cycleBasis},
		Budgets:     f.budgets(keys),
		Keys:        f.keys(keys),
		Members:     []Member{},
		Notes:       f.notes(),
	}
	if f.ledgerRefusal != nil {
		r.LedgerGap = f.ledgerRefusal.Error()
	} else {
		r.Ledger, r.Months = f.summarize(f.days, f.first), f.months()
		r.Today, r.Yesterday, r.Cycle.Ledger = new(r.Ledger.Today), new(r.Ledger.Yesterday), new(r.Ledger.Cycle)
	}
	if f.teamID == "" {
		return r
	}
	r.Team = &Team{ID: f.teamID, Name: f.teamID}
	if f.team != nil {
		r.Team.Name = f.team.name
	}
	if f.teamGap != nil {
		r.Team.Gap = f.teamGap.Error()
	} else {
		r.Team.Ledger, r.Members = f.summarize(f.teamDays, f.teamFirst), f.members()
	}
	return r
}

func (f *facts) notes() []string {
	var notes []string
	if f.key.userID == "" {
		notes = append(notes, "This key belongs to no user, so the report covers the key alone.")
	}
	if f.user.withheld != nil {
		notes = append(notes, fmt.Sprintf("Only the key in use has its counter shown: %v.", f.user.withheld))
	}
	if f.teamID == "" && len(f.user.teams) > 1 {
		notes = append(notes, fmt.Sprintf("You are in %d teams and this key is in none, so no team is shown. LITELLM_TEAM_ID picks one.", len(f.user.teams)))
	}
	if !f.cycle.start.Equal(f.cycle.start.Truncate(oneDay)) {
		notes = append(notes, fmt.Sprintf("The cycle began at %s UTC. The ledger has whole days only, so its cycle figures start on %s.",
			f.cycle.start.Format("2006-01-02 15:04"), f.cycle.days(f.now).From))
	}
	return notes
}

// A calendar sorts ledger days into the windows of a Spend.
type calendar struct{ today, monday, cycleFrom date }

func (f *facts) calendar() calendar {
	today := dateOf(f.now)
	return calendar{today, today - date((f.now.Weekday()+6)%7), f.cycle.days(f.now).From}
}

// count adds one day's use to s. Days must come in order.
func (c calendar) count(s *Spend, on date, spend float64, requests int64) {
	if on == c.today {
		s.Today += spend
	}
	if on == c.today-1 {
		s.Yesterday += spend
	}
	if on > c.today-7 {
		s.Week += spend
	}
	if on >= c.monday {
		s.SinceMonday += spend
	}
	if on >= c.cycleFrom {
		s.Cycle += spend
		s.Requests += requests
	}
	s.LastDay = on.String()
}

func (f *facts) summarize(days []day, first date) *Ledger {
	cal, shown := f.calendar(), f.recentDays()
	shown.From = max(shown.From, first)
	ledger := &Ledger{Models: []ModelUsage{}, Days: make([]Day, shown.days())}
	for i := range ledger.Days {
		ledger.Days[i] = Day{Date: (shown.From + date(i)).String(), Models: map[string]float64{}}
	}
	models := map[string]Usage{}
	for _, d := range days {
		cal.count(&ledger.Spend, d.Date, d.Total.Spend, d.Total.Requests)
		if !shown.has(d.Date) {
			continue
		}
		bar := &ledger.Days[d.Date-shown.From]
		bar.Spend += d.Total.Spend
		for _, model := range d.Models {
			bar.Models[model.Model] += model.Spend
			if d.Date >= cal.cycleFrom {
				sum := models[model.Model]
				sum.Add(model.Usage)
				models[model.Model] = sum
				ledger.Usage.Add(model.Usage)
			}
		}
	}
	for name, usage := range models {
		ledger.Models = append(ledger.Models, ModelUsage{name, usage})
	}
	slices.SortFunc(ledger.Models, func(a, b ModelUsage) int { return cmp.Or(cmp.Compare(b.Spend, a.Spend), cmp.Compare(a.Model, b.Model)) })
	return ledger
}

// months runs from the first month with use to this one. A quiet month between is a true zero.
func (f *facts) months() []Month {
	if len(f.days) == 0 {
		return nil
	}
	const layout = "2006-01"
	var months []Month
	index := map[string]int{}
	for start := monthStart(f.now); !start.Before(monthStart(f.days[0].Date.time())); start = start.AddDate(0, -1, 0) {
		month := Month{Month: start.Format(layout)}
		if f.first > dateOf(start) {
			month.From = f.first.String()
		}
		index[month.Month] = len(months)
		months = append(months, month)
	}
	for _, d := range f.days {
		months[index[d.Date.time().Format(layout)]].Add(d.Total)
	}
	return months
}
