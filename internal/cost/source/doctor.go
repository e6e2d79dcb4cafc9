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

// Doctor brings the ledger of some agents up to date, checks it, and says what it holds and what its costs leave out.
func Doctor(ctx context.Context, s *settings.Settings, agents ...*transcript.Agent) []part.Check {
	const name = "usage ledger"
	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	src, err := Open(s, agents...)
	if err == nil {
		err = src.Ledger.Check(ctx)
	}
	var held *ledger.Snapshot
	if err == nil {
		held, err = src.Ledger.Read(ctx, ledger.Query{})
	}
	if err != nil {
		return []part.Check{{Name: name, Status: part.Fail, Detail: err.Error()}}
	}
	sum, calls := usage.Price(held.Sessions, src.Prices, src.Mode).Summary(), countCalls(held.Sessions)

	holds := part.Check{Name: name, Status: part.OK,
		Detail: fmt.Sprintf("%s since %s in %s", humanize.Plural(calls, "call"), sum.First.Local().Format(time.DateOnly), src.Ledger.Dir())}
	missing := src.missingFolders()
	switch {
	case len(missing) > 0:
		holds.Status, holds.Detail, holds.Fix = part.Warn, missing[0].Error(), "correct that setting"
	case len(held.Problems) > 0:
		holds.Status, holds.Detail, holds.Fix = part.Warn, held.Problems[len(held.Problems)-1].Error(), "run: cloudcli-usage"
	case held.Incomplete:
		holds.Status, holds.Detail, holds.Fix = part.Info, "the transcripts are still being read", "run: cloudcli-usage"
	case sum.Calls == 0:
		holds.Status, holds.Detail = part.Info, "no calls yet in "+strings.Join(src.Paths(), " or ")
	}
	checks := []part.Check{holds}
	if unpriced := sum.UnpricedModels(); len(unpriced) > 0 {
		checks = append(checks, part.Check{Name: "usage prices", Status: part.Warn,
			Detail: "costs leave out " + strings.Join(unpriced, ", "), Fix: "add prices to " + s.ModelsFile()})
	}
	return checks
}

// countCalls leaves out the steps within a call, and hidden calls.
func countCalls(sessions []transcript.Session) (count int) {
	for _, session := range sessions {
		count += len(session.Calls)
	}
	return count
}
