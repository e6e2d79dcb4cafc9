package source

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const doctorPatience = 10 * time.Second

// Doctor brings the ledger up to date, and says what it holds and what its costs leave out.
func Doctor(ctx context.Context, s *settings.Settings) []part.Check {
	const name = "usage ledger"
	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	source, err := Open(s)
	var held holdings
	if err == nil {
		held, err = source.holdings(ctx)
	}
	if err != nil {
		return []part.Check{{Name: name, Status: part.Fail, Detail: err.Error()}}
	}

	holds := part.Check{Name: name, Status: part.OK,
		Detail: fmt.Sprintf("%s since %s in %s", humanize.Plural(held.calls, "call"), held.sum.First.Local().Format(time.DateOnly), source.Ledger.File)}
	missing := source.missingFolders()
	switch {
	case len(missing) > 0:
		holds.Status, holds.Detail, holds.Fix = part.Warn, missing[0].Error(), "correct CLAUDE_CONFIG_DIR"
	case len(held.Problems) > 0:
		holds.Status, holds.Detail, holds.Fix = part.Warn, held.Problems[len(held.Problems)-1].Error(), "run: cloudcli-usage"
	case held.Incomplete:
		holds.Status, holds.Detail, holds.Fix = part.Info, "the transcripts are still being read", "run: cloudcli-usage"
	case held.sum.Calls == 0:
		holds.Status, holds.Detail = part.Info, "no calls yet in "+strings.Join(source.Ledger.Projects, " or ")
	}
	checks := []part.Check{holds}
	for _, path := range source.Ledger.SetAside() {
		checks = append(checks, part.Check{Name: name, Status: part.Warn, Detail: setAsideProblem, Fix: setAsideFix + path})
	}
	if unpriced := held.sum.UnpricedModels(); len(unpriced) > 0 {
		checks = append(checks, part.Check{Name: "usage prices", Status: part.Warn,
			Detail: "costs leave out " + strings.Join(unpriced, ", "), Fix: "add prices to " + s.ModelsFile()})
	}
	return checks
}

type holdings struct {
	calls int // as an import counts them: without the steps within a call, and without hidden calls
	sum   usage.Summary
	ledger.Status
}

func (s *Source) holdings(ctx context.Context) (all holdings, err error) {
	price := usage.Pricer(s.Prices, s.Mode)
	sessions, status, err := ledger.ReadAs(ctx, s.Ledger, ledger.Query{}, func(session *transcript.Session) (holdings, bool) {
		priced, _ := price(session)
		return holdings{calls: len(session.Calls), sum: priced.Summary()}, true
	})
	for _, session := range sessions {
		all.calls += session.calls
		all.sum.Merge(session.sum)
	}
	all.Status = status
	return all, err
}
