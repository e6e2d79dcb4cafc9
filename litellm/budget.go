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

	Duration string    `json:"duration,omitempty"` // as the proxy spells it; empty if the counter never resets
	Start    time.Time `json:"start,omitzero"`
	Reset    time.Time `json:"reset,omitzero"`
	// Overdue means that Reset is past, so Spend may still be the last period's.
	Overdue bool `json:"overdue,omitempty"`

	Forecast    *Forecast `json:"forecast"`
	ForecastGap string    `json:"forecastGap,omitempty"`
}

// A Forecast carries the period's average so far on to the reset.
type Forecast struct {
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

// Headline is the first budget with a cap that resets, or nil.
func (r *Report) Headline() *Budget {
	if i := slices.IndexFunc(r.Budgets, func(b Budget) bool { return b.Cap != nil && b.Duration != "" }); i >= 0 {
		return &r.Budgets[i]
	}
	return nil
}

func (f *facts) budgets() []Budget {
	var binding, others []Budget
	for _, group := range f.keyGroups() {
		budget := newBudget(ScopeKeys, group.counter, group.created, f.now, group.names...)
		if group.inUse {
			binding = append(binding, budget)
		} else {
			others = append(others, budget)
		}
	}
	add := func(binds bool, scope Scope, c counter, names ...string) {
		if budget := newBudget(scope, c, time.Time{}, f.now, names...); binds {
			binding = append(binding, budget)
		} else {
			others = append(others, budget)
		}
	}
	if f.user.cap != nil {
		add(f.key.teamID == "", ScopeUser, f.user.counter)
	}
	if f.team != nil {
		inTeam := f.key.teamID == f.teamID
		if own := f.team.budgets[f.key.userID]; own.cap != nil {
			add(inTeam, ScopeMember, own, f.team.name)
		}
		add(inTeam, ScopeTeam, f.team.counter, f.team.name)
	}
	return append(binding, others...)
}

// A keyGroup is keys whose counters can be added: they cover one period, and all or none have a cap.
// A key that has reached its cap stays alone, or the others' room would hide that.
type keyGroup struct {
	counter
	names   []string
	created time.Time
	inUse   bool
}

func (c counter) spent() bool { return Budget{Spend: c.spend, Cap: c.cap}.Over() }

func (f *facts) keyGroups() []*keyGroup {
	var groups []*keyGroup
	for i, key := range f.ownKeys() {
		if key.state != KeyLive || key.cap == nil && !key.period.known() {
			continue
		}
		at := slices.IndexFunc(groups, func(g *keyGroup) bool {
			return key.period.known() && g.period == key.period && (g.cap == nil) == (key.cap == nil) && !g.spent() && !key.spent()
		})
		if at < 0 {
			groups = append(groups, &keyGroup{key.counter, []string{keyName(key.alias)}, key.created, i == 0})
			continue
		}
		group := groups[at]
		group.names = append(group.names, keyName(key.alias))
		group.spend += key.spend
		if key.cap != nil {
			group.cap = new(*group.cap + *key.cap)
		}
		if key.created.Before(group.created) {
			group.created = key.created
		}
	}
	return groups
}

func newBudget(scope Scope, c counter, created, now time.Time, names ...string) Budget {
	b := Budget{Scope: scope, Names: names, Spend: c.spend, Cap: c.cap, Duration: c.duration, Start: c.period.start, Reset: c.period.reset}
	b.Overdue = c.period.known() && !b.Reset.After(now)
	// A key made within the period has had less time to spend.
	elapsed := min(now.Sub(b.Start), now.Sub(created))
	const youngest = 50 // an average over under a fiftieth of the period is noise
	switch {
	case c.duration == "":
		b.ForecastGap = "this counter never resets"
	case !c.period.known():
		b.ForecastGap = "the proxy does not say when this budget resets"
	case b.Overdue:
		b.ForecastGap = "the reset is past and the proxy has not made it, so this may be the last period's spend"
	case elapsed <= b.Reset.Sub(b.Start)/youngest:
		b.ForecastGap = "the period has only just begun"
	default:
		b.Forecast = b.forecast(elapsed, now)
	}
	return b
}

func (b Budget) forecast(elapsed time.Duration, now time.Time) *Forecast {
	perHour := b.Spend / elapsed.Hours()
	forecast := &Forecast{PerDay: 24 * perHour, AtReset: b.Spend + perHour*b.Reset.Sub(now).Hours()}
	if b.Cap != nil && !b.Over() && forecast.AtReset > *b.Cap {
		forecast.CapHit = now.Add(time.Duration((*b.Cap - b.Spend) / perHour * float64(time.Hour))).Truncate(time.Second)
	}
	return forecast
}
