package litellm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// facts is all that the proxy told one report.
type facts struct {
	now     time.Time
	host    string
	key     keyRecord // the one that asked
	user    userRecord
	retired []keyRecord

	cycle      period
	cycleBasis string

	first         date // of the caller's ledger
	days          []day
	ledgerRefusal error

	teamID    string
	team      *teamRecord
	teamFirst date
	teamDays  []day
	teamGap   error // why there are no teamDays
}

var errTeamLedgerCut = errors.New("the proxy shows you only your own keys' part of the team's ledger: " +
	"a team admin can add " + teamLedgerRoute + " to the members' permissions")

// gather makes each request as soon as the ids and dates that it needs are known.
func (s *spendReader) gather(ctx context.Context, opts Options) (*facts, error) {
	key, err := s.ownKey(ctx)
	if err != nil {
		return nil, err
	}
	f := &facts{now: s.now, host: s.host, key: key, teamID: cmp.Or(opts.TeamID, key.teamID)}
	f.first = min(dateOf(cmp.Or(opts.Start, monthStart(s.now).AddDate(0, -11, 0))), dateOf(s.now)-6)

	own := userLedger(key.userID)
	if key.userID == "" {
		own = keyLedger(digest(s.token))
	}
	var accountErr, ledgerErr error
	var wg sync.WaitGroup
	wg.Go(func() { f.days, ledgerErr = s.ledger(ctx, own, f.first) })
	if key.userID != "" {
		wg.Go(func() { f.retired = s.retiredKeys(ctx, key.userID) })
	}
	if accountErr = s.gatherAccount(ctx, f); accountErr == nil {
		f.chooseCycle()
		s.gatherTeamLedger(ctx, f)
	}
	wg.Wait()

	if accountErr != nil {
		return nil, accountErr
	}
	if cycle := f.cycle.days(s.now); ledgerErr == nil && cycle.From < f.first {
		f.first = cycle.From
		f.days, ledgerErr = s.ledger(ctx, own, f.first)
	}
	if isRefusal(ledgerErr) {
		f.ledgerRefusal, ledgerErr = ledgerErr, nil
	}
	return f, ledgerErr
}

func (s *spendReader) gatherAccount(ctx context.Context, f *facts) (err error) {
	var wg sync.WaitGroup
	if f.teamID != "" {
		wg.Go(func() { f.team, f.teamGap = s.team(ctx, f.teamID) })
	}
	if f.key.userID != "" {
		f.user, err = s.user(ctx, f.key.userID)
	}
	wg.Wait()

	if f.teamID == "" && len(f.user.teams) == 1 {
		f.teamID = f.user.teams[0].id
	}
	// A user's record repeats their teams, so losing /team/info does not move the cycle.
	if i := slices.IndexFunc(f.user.teams, func(team teamRecord) bool { return team.id == f.teamID }); f.team == nil && i >= 0 {
		f.team, f.teamGap = &f.user.teams[i], nil
	}
	return err
}

func (s *spendReader) gatherTeamLedger(ctx context.Context, f *facts) {
	if f.team == nil {
		return
	}
	isAdmin := slices.ContainsFunc(f.team.members, func(member memberRecord) bool { return member.admin && member.id == f.key.userID })
	switch {
	case f.key.userID == "":
		f.teamGap = errors.New("a key that belongs to no user cannot read the team's ledger")
	case !isAdmin && !f.user.seesAll && !f.team.openToUsers:
		f.teamGap = errTeamLedgerCut // it would come with status 200, and look whole
	default:
		f.teamFirst = f.recentDays().From
		f.teamDays, f.teamGap = s.ledger(ctx, teamLedger(f.teamID), f.teamFirst)
	}
}

// chooseCycle takes the first budget whose period the ledger's whole days can follow.
func (f *facts) chooseCycle() {
	try := func(c counter, basis string) {
		if !f.cycle.known() && c.period.length() >= oneDay {
			f.cycle, f.cycleBasis = c.period.current(f.now), fmt.Sprintf("the %s budget of %s", c.duration, basis)
		}
	}
	if f.team != nil {
		try(f.team.counter, "team "+f.team.name)
	}
	for _, key := range f.ownKeys() {
		if key.state == KeyLive {
			for _, c := range append([]counter{key.counter}, key.windows...) {
				try(c, "key "+keyName(key.alias))
			}
		}
	}
	try(f.user.counter, "your account")
	if !f.cycle.known() {
		f.cycle, f.cycleBasis = monthly(monthStart(f.now).AddDate(0, 1, 0), 1, 0), "the calendar month, as no budget sets one"
	}
}

// recentDays is the cycle so far, and at least two weeks.
func (f *facts) recentDays() span {
	return span{min(f.cycle.days(f.now).From, dateOf(f.now)-13), dateOf(f.now)}
}

// ownKeys is the caller's keys that the proxy still has, led by the one that asked.
func (f *facts) ownKeys() []keyRecord {
	keys := []keyRecord{f.key}
	for _, key := range f.user.keys {
		if key.id != f.key.id && (key.id != "" || key.alias != f.key.alias) {
			keys = append(keys, key)
		}
	}
	return keys
}
