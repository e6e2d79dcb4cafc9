package litellm

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Scope says whose budget a counter belongs to.
type Scope string

// Each of these has a period of its own, so they do not add up.
const (
	ScopeKeys   Scope = "keys"   // the caller's keys that share one period
	ScopeMember Scope = "member" // the caller's allowance within the team
	ScopeUser   Scope = "user"   // the caller's account; it binds only keys outside any team
	ScopeTeam   Scope = "team"
)

// A Budget is a counter, and the cap that the proxy enforces against it.
type Budget struct {
	Scope Scope    `json:"scope"`
	Names []string `json:"names,omitempty"` // of the keys, or the team
	Spend float64  `json:"spend"`
	Cap   *float64 `json:"cap"` // nil is no cap; 0 is a cap
	// OtherCaps words the further caps that newer proxies allow, such as "$10.00 every 24h".
	OtherCaps string `json:"otherCaps,omitempty"`
	Binds     bool   `json:"binds"` // it limits the key in use

	Duration string    `json:"duration,omitempty"` // as the proxy spells it; empty if the counter never resets
	Start    time.Time `json:"start,omitzero"`     // zero when Spend does not fit the period's ledger
	Reset    time.Time `json:"reset,omitzero"`
	// Overdue means that Reset is past, so Spend may still be the last period's.
	Overdue bool `json:"overdue,omitempty"`

	Forecast    *Forecast `json:"forecast"`
	ForecastGap string    `json:"forecastGap,omitempty"`
}

// A Forecast carries the period's average so far on to the reset.
type Forecast struct {
	// Since is when the counter is assumed to have been at zero, which the proxy does not say:
	// the period's start, or when the key or team was made, if that is later.
	Since   time.Time `json:"since"`
	PerDay  float64   `json:"perDay"`
	AtReset float64   `json:"atReset"`
	CapHit  time.Time `json:"capHit,omitzero"` // zero unless that lies ahead, before the reset
}

// Title names the budget as within a sentence, such as "team Platform".
func (b Budget) Title() string {
	names := strings.Join(b.Names, ", ")
	switch {
	case b.Scope == ScopeTeam:
		return "team " + names
	case b.Scope == ScopeMember:
		return "your allowance in " + names
	case b.Idle():
		return "your account (for keys outside teams)"
	case b.Scope == ScopeUser:
		return "your account"
	case len(b.Names) > 3:
		return fmt.Sprintf("%d of your keys", len(b.Names))
	case len(b.Names) > 1:
		return "your keys " + names
	}
	return "your key " + names
}

// Used is the share of the cap that is spent, or nil with no cap. A cap of 0 is all spent.
func (b Budget) Used() *float64 {
	switch {
	case b.Cap == nil:
		return nil
	case *b.Cap <= 0:
		return new(1.0)
	}
	return new(b.Spend / *b.Cap)
}

// Over reports whether the cap is reached.
func (b Budget) Over() bool { return b.Cap != nil && b.Spend >= *b.Cap }

// Idle reports whether b is an account's budget while the key in use is a
// team's. Such a counter runs on past its cap and stops nothing.
func (b Budget) Idle() bool { return b.Scope == ScopeUser && !b.Binds }

// Headline is the first budget with a cap that resets and is not idle, or nil.
func (r *Report) Headline() *Budget {
	if i := slices.IndexFunc(r.Budgets, func(b Budget) bool { return b.Cap != nil && b.Duration != "" && !b.Idle() }); i >= 0 {
		return &r.Budgets[i]
	}
	return nil
}

func (f *facts) budgets(keys []*keyRow) []Budget {
	all := f.keyBudgets(keys)
	if f.user.cap != nil {
		all = append(all, newBudget(ScopeUser, f.user.counter, f.key.teamID == "", f.now))
	}
	if f.team != nil {
		inTeam := f.key.teamID == f.teamID
		if own := f.team.budgets[f.key.userID]; own.cap != nil {
			all = append(all, newBudget(ScopeMember, own, inTeam, f.now, f.team.name))
		}
		all = append(all, newBudget(ScopeTeam, f.team.counter, inTeam, f.now, f.team.name))
	}
	var binding, others []Budget
	for _, b := range all {
		if b.Binds {
			binding = append(binding, b)
		} else {
			others = append(others, b)
		}
	}
	return append(binding, others...)
}

func (f *facts) keyBudgets(keys []*keyRow) []Budget {
	var budgets []Budget
	for i, key := range keys {
		for _, c := range append([]counter{key.record.counter}, key.record.windows...) {
			if key.record.state != KeyLive || c.cap == nil && !c.period.known() {
				continue
			}
			b := newBudget(ScopeKeys, c, i == 0, f.now, keyName(key.record.alias))
			if at := slices.IndexFunc(budgets, b.addsTo); at >= 0 {
				budgets[at].add(b)
			} else {
				budgets = append(budgets, b)
			}
		}
	}
	return budgets
}

// addsTo reports whether two keys' counters can be shown as one: they cover one period, and both or neither have a cap.
func (b Budget) addsTo(other Budget) bool {
	return !b.standsAlone() && !other.standsAlone() && b.Start.Equal(other.Start) && b.Reset.Equal(other.Reset) &&
		(b.Cap == nil) == (other.Cap == nil) && b.ForecastGap == other.ForecastGap
}

// standsAlone holds for a key that has reached its cap or is on course to. The
// proxy enforces each cap by itself, and another key's room would hide that.
func (b Budget) standsAlone() bool {
	return b.Start.IsZero() || b.OtherCaps != "" || b.Over() || b.Forecast != nil && !b.Forecast.CapHit.IsZero()
}

func (b *Budget) add(other Budget) {
	b.Names = append(b.Names, other.Names...)
	b.Spend += other.Spend
	if b.Cap != nil {
		b.Cap = new(*b.Cap + *other.Cap)
	}
	if b.Forecast != nil {
		b.Forecast.Since = slices.MinFunc([]time.Time{b.Forecast.Since, other.Forecast.Since}, time.Time.Compare)
		b.Forecast.PerDay += other.Forecast.PerDay
		b.Forecast.AtReset += other.Forecast.AtReset
	}
}

func newBudget(scope Scope, c counter, binds bool, now time.Time, names ...string) Budget {
	b := Budget{
		Scope: scope, Names: names, Spend: c.spend, Cap: c.cap, OtherCaps: c.otherCaps, Binds: binds,
		Duration: c.duration, Start: c.period.start, Reset: c.period.reset, Overdue: c.period.known() && !c.period.reset.After(now),
	}
	since := slices.MaxFunc([]time.Time{b.Start, c.created}, time.Time.Compare)
	const youngest = 50 // an average over under a fiftieth of the period is noise
	switch {
	case c.duration == "":
		b.ForecastGap = "this counter never resets"
	case !c.period.known():
		b.ForecastGap = "the proxy does not say when this budget resets"
	case b.Overdue:
		b.ForecastGap = "the reset is past and the proxy has not made it, so this may be the last period's spend"
	case c.misfit != "":
		b.Start, b.ForecastGap = time.Time{}, c.misfit
	case now.Sub(since) <= c.period.length()/youngest:
		b.ForecastGap = "the period has only just begun"
	default:
		b.Forecast = b.forecast(since, now)
	}
	return b
}

func (b Budget) forecast(since, now time.Time) *Forecast {
	perHour := b.Spend / now.Sub(since).Hours()
	forecast := &Forecast{Since: since, PerDay: 24 * perHour, AtReset: b.Spend + perHour*b.Reset.Sub(now).Hours()}
	if b.Cap != nil && !b.Over() && forecast.AtReset > *b.Cap {
		forecast.CapHit = now.Add(time.Duration((*b.Cap - b.Spend) / perHour * float64(time.Hour))).Truncate(time.Second)
	}
	return forecast
}
