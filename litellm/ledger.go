package litellm

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
)

// The proxy sorts ledger rows by date alone, so from one page to the next a
// row can repeat or go missing, and nothing in the reply tells. Figures are
// therefore taken only from replies that hold their whole query in one page.

const (
	userLedgerRoute = "/user/daily/activity"
	teamLedgerRoute = "/team/daily/activity"
	pageSize        = 1000 // the most that the user route allows
)

// A ledgerQuery names a set of ledger rows.
type ledgerQuery struct {
	route   string
	filters url.Values
	span
}

func userLedger(id string) ledgerQuery {
	return ledgerQuery{route: userLedgerRoute, filters: url.Values{"user_id": {id}}}
}

// keyLedger is for a key with no user, to which the unfiltered route shows the whole proxy.
func keyLedger(hash string) ledgerQuery {
	return ledgerQuery{route: userLedgerRoute, filters: url.Values{"api_key": {hash}}}
}

func teamLedger(id string) ledgerQuery {
	return ledgerQuery{route: teamLedgerRoute, filters: url.Values{"team_ids": {id}}}
}

func (q ledgerQuery) over(days span) ledgerQuery {
	q.span = days
	return q
}

func (q ledgerQuery) where(filter, value string) ledgerQuery {
	q.filters = maps.Clone(q.filters)
	q.filters.Set(filter, value)
	return q
}

// ledger returns q's days from first to today, and asks only for those that the cache lacks.
func (s *spendReader) ledger(ctx context.Context, q ledgerQuery, first date) ([]day, error) {
	name := string(idOf(q.route + q.filters.Encode()))
	open := span{firstOpenDay(s.now), dateOf(s.now)}
	closed := span{first, open.From - 1}

	days, missing := s.cache.closedDays(name, closed)
	fresh, err := together(ctx, append(missing, open), func(ctx context.Context, days span) ([]day, error) {
		return s.readSpan(ctx, q.over(days))
	})
	if err != nil {
		return nil, err
	}
	days = append(days, fresh...)
	slices.SortStableFunc(days, func(a, b day) int { return int(a.Date - b.Date) })
	s.cache.keep(name, closed, days)
	return days, nil
}

// readSpan cuts q into ever shorter runs of days until each fits one page.
func (s *spendReader) readSpan(ctx context.Context, q ledgerQuery) ([]day, error) {
	page, err := s.readPage(ctx, q, 1, pageSize)
	switch {
	case err != nil:
		return nil, err
	case !page.more:
		return s.parseDays(q, page)
	case q.days() == 1:
		return s.readCrowdedDay(ctx, q, page.count)
	}
	// Twice as many runs as pages, so that a busy week still fits.
	runs := min(2*max(page.count, 1), q.days())
	spans := make([]span, runs)
	for i := range spans {
		spans[i] = span{q.From + date(i*q.days()/runs), q.From + date((i+1)*q.days()/runs) - 1}
	}
	return together(ctx, spans, func(ctx context.Context, days span) ([]day, error) { return s.readSpan(ctx, q.over(days)) })
}

// readCrowdedDay reads one day of more rows than a page holds.
func (s *spendReader) readCrowdedDay(ctx context.Context, q ledgerQuery, pages int) ([]day, error) {
	if q.route == teamLedgerRoute { // it has no largest page
		page, err := s.readPage(ctx, q, 1, (pages+1)*pageSize)
		if err == nil && !page.more {
			return s.parseDays(q, page)
		}
		if err != nil && !isRefusal(err) {
			return nil, err
		}
	}
	for _, cut := range []struct{ filter, breakdown string }{{"api_key", "api_keys"}, {"model", "models"}} {
		if !q.filters.Has(cut.filter) {
			return s.readInParts(ctx, q, cut.filter, cut.breakdown)
		}
	}
	return nil, incomplete(q)
}

// readInParts reads q one value of a filter at a time. Pages are turned only
// to learn the values, again and again until the parts hold all of q's rows.
func (s *spendReader) readInParts(ctx context.Context, q ledgerQuery, filter, breakdown string) ([]day, error) {
	const maxRounds = 20
	unseen, err := s.countRows(ctx, q)
	if err != nil {
		return nil, err
	}
	total := unseen
	var parts []ledgerQuery
	seen := map[string]bool{"": true}
	for round := 0; unseen > 0; round++ {
		if round == maxRounds {
			return nil, incomplete(q)
		}
		// Another size moves the page breaks, which is where rows go missing.
		values, err := s.listValues(ctx, q, breakdown, total, pageSize-37*round)
		if err != nil {
			return nil, err
		}
		known := len(parts)
		for _, value := range values {
			if !seen[value] {
				seen[value] = true
				parts = append(parts, q.where(filter, value))
			}
		}
		counts, err := together(ctx, parts[known:], func(ctx context.Context, part ledgerQuery) ([]int, error) {
			rows, err := s.countRows(ctx, part)
			return []int{rows}, err
		})
		if err != nil {
			return nil, err
		}
		for _, rows := range counts {
			unseen -= rows
		}
	}
	return together(ctx, parts, s.readSpan)
}

func (s *spendReader) listValues(ctx context.Context, q ledgerQuery, breakdown string, rows, size int) ([]string, error) {
	numbers := make([]int, (rows+size-1)/size)
	for i := range numbers {
		numbers[i] = i + 1
	}
	return together(ctx, numbers, func(ctx context.Context, number int) ([]string, error) {
		page, err := s.readPage(ctx, q, number, size)
		return page.names(breakdown), err
	})
}

// countRows asks for pages of one row: the reply gives no other count.
func (s *spendReader) countRows(ctx context.Context, q ledgerQuery) (int, error) {
	const maxRowsInADay = 100_000
	page, err := s.readPage(ctx, q, 1, 1)
	if err == nil && (page.count > maxRowsInADay || page.more && page.count < 2) {
		err = incomplete(q)
	}
	return page.count, err
}

func incomplete(q ledgerQuery) error {
	return fmt.Errorf("the ledger of %s has more rows than the proxy can list reliably", q.From)
}

func (s *spendReader) readPage(ctx context.Context, q ledgerQuery, number, size int) (ledgerPage, error) {
	query := maps.Clone(q.filters)
	query.Set("start_date", q.From.String())
	query.Set("end_date", q.To.String())
	query.Set("page", strconv.Itoa(number))
	query.Set("page_size", strconv.Itoa(size))
	reply, err := s.get(ctx, q.route, query)
	if err != nil {
		return ledgerPage{}, err
	}
	page, ok := parsePage(reply)
	if !ok {
		return ledgerPage{}, s.unreadable(q.route)
	}
	return page, nil
}

// together runs read on all the inputs at once, and joins the results in order.
func together[In, Out any](ctx context.Context, inputs []In, read func(context.Context, In) ([]Out, error)) ([]Out, error) {
	results := make([][]Out, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	for i, input := range inputs {
		group.Go(func() (err error) {
			results[i], err = read(ctx, input)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(results...), err
}
