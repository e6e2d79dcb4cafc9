package localusage

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/setup/part"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

const doctorPatience = 10 * time.Second

// Doctor brings the ledger up to date, and says what it holds and what its costs leave out.
func Doctor(ctx context.Context, s *settings.Settings) []part.Check {
	const name = "usage ledger"
	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	var read *Usage
	source, err := Open(s)
	if err == nil {
		read, err = source.Read(ctx, ledger.Query{})
	}
	if err != nil {
		return []part.Check{{Name: name, Status: part.Fail, Detail: err.Error()}}
	}

	total := read.Summary()
	holds := part.Check{Name: name, Status: part.OK,
		Detail: fmt.Sprintf("%s calls since %s in %s", humanize.Count(int64(total.Calls)), total.First.Local().Format(time.DateOnly), source.Ledger.File)}
	switch {
	case len(read.Problems) > 0:
		holds.Status, holds.Detail, holds.Fix = part.Warn, read.Problems[len(read.Problems)-1].Error(), "cloudcli-usage"
	case read.Incomplete:
		holds.Status, holds.Detail, holds.Fix = part.Info, "the transcripts are still being read", "cloudcli-usage"
	case total.Calls == 0:
		holds.Status, holds.Detail = part.Info, "no calls yet in "+source.Ledger.Projects[0]
	}
	checks := []part.Check{holds}
	for _, path := range source.Ledger.SetAside() {
		checks = append(checks, part.Check{Name: name, Status: part.Warn,
			Detail: "old calls may be missing, as a ledger was damaged", Fix: "import a backup if you have one, and move or delete " + path})
	}
	if unpriced := total.UnpricedModels(); len(unpriced) > 0 {
		checks = append(checks, part.Check{Name: "usage prices", Status: part.Warn,
			Detail: "costs leave out " + strings.Join(unpriced, ", "), Fix: "add prices to " + s.ModelsFile()})
	}
	return checks
}
