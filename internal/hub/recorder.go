package hub

import (
	"context"
	"log/slog"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/agents"
)

// recordAgain is for what an agent writes down after it has ended its turn.
const recordAgain = 3 * time.Second

// A recorder brings the usage ledger up to date after each turn, as agents delete their logs in time.
type recorder struct{ due, stopping, done chan struct{} }

func startRecorder(s *settings.Settings, log *slog.Logger) *recorder {
	r := &recorder{make(chan struct{}, 1), make(chan struct{}), make(chan struct{})}
	record := func() {
		if err := source.Record(context.Background(), s, agents.All...); err != nil {
			log.Warn("record usage", "error", err)
		}
	}
	go func() {
		defer close(r.done)
		var again <-chan time.Time
		for {
			select {
			case <-r.due:
				again = time.After(recordAgain)
			case <-again:
				again = nil
			case <-r.stopping:
				if again != nil || len(r.due) > 0 {
					record()
				}
				return
			}
			record()
		}
	}()
	return r
}

func (r *recorder) turnEnded() {
	select {
	case r.due <- struct{}{}:
	default:
	}
}

// stop records what is still due.
func (r *recorder) stop() {
	close(r.stopping)
	<-r.done
}
