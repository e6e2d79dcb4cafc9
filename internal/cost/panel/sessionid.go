package panel

import (
	"cmp"
	"context"
	"errors"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

// fullSessionID completes an id that the cards or cloudcli-usage have shortened.
// A name that fits no session stays as it is, since its first reply may be yet to come.
func fullSessionID(ctx context.Context, src *source.Source, name string) (string, error) {
	if name == "" || len(src.Files(name)) > 0 {
		return name, nil
	}
	read, err := src.Read(ctx, ledger.Query{})
	if err != nil {
		return "", err
	}
	session, err := report.FindSession(read.History, name)
	if errors.Is(err, report.ErrAmbiguous) {
		return "", err
	}
	return cmp.Or(session.ID, name), nil
}
