package alert

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// SessionVariable is the environment variable in which the hook names its session to [Sync].
const SessionVariable = "CLOUDCLI_PANEL_SESSION"

const findingsLife = time.Hour

// Sync finishes the read that a message could not wait for, and leaves its alerts for the
// session's next message. With very many files or on a busy machine, that will be too slow as well.
func Sync(ctx context.Context, s *settings.Settings, sessionID string, now time.Time) error {
	history, err := readHistory(ctx, s, sessionID, now)
	if err != nil {
		return err
	}
	data, err := json.Marshal(find(options.Read(s), history, sessionID, now))
	if err != nil {
		return err
	}
	path := state.For(s).Findings(sessionID)
	return textfile.WritePrivate(path, data)
}

// loadFindings gives what Sync left, unless that is out of date.
func loadFindings(dir state.Dir, sessionID string, now time.Time) (found findings) {
	data, _ := os.ReadFile(dir.Findings(sessionID))
	if json.Unmarshal(data, &found) != nil || now.Sub(found.At) > findingsLife || found.At.Before(usage.DaysAgo(now, 0)) {
		return findings{}
	}
	return found
}
