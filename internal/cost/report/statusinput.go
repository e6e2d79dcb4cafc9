package report

import (
	"errors"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
)

// MaxStatusInput is the most that a status line reads from Claude Code, in bytes.
const MaxStatusInput = 1 << 20

// StatusInput is what Claude Code tells a status line.
type StatusInput struct {
	Session string
	Limits  []limits.Limit // the subscription's windows that have not reset

	modelID, modelName string
	cost               gjson.Result // Claude Code's own, for the session
	window             gjson.Result
}

// ParseStatusInput is lenient: fields come and go between versions, and most are null before the first reply.
func ParseStatusInput(text []byte, now time.Time) (StatusInput, error) {
	input := gjson.ParseBytes(text)
	if !gjson.ValidBytes(text) || !input.IsObject() {
		return StatusInput{}, errors.New(`standard input is not the JSON that Claude Code gives a status line: see "cloudcli-usage statusline --help"`)
	}
	in := StatusInput{Session: input.Get("session_id").Str, modelID: input.Get("model.id").Str, modelName: input.Get("model.display_name").Str,
		cost: input.Get("cost.total_cost_usd"), window: input.Get("context_window")}
	for _, kind := range []string{limits.FiveHours, limits.SevenDays} {
		limit := input.Get("rate_limits." + kind)
		used, resets := limit.Get("used_percentage"), time.Unix(limit.Get("resets_at").Int(), 0)
		if used.Type == gjson.Number && resets.After(now) {
			in.Limits = append(in.Limits, limits.Limit{Kind: kind, Percent: used.Num, ResetsAt: resets})
		}
	}
	return in, nil
}

// ShareLimits passes new subscription limits on to a terminal panel, which has no other way to them without the sidebar.
func (s Status) ShareLimits(store limits.Store) error {
	session, found := s.History.Session(s.Session)
	if !found || len(s.Limits) == 0 {
		return nil
	}
	// Claude Code repeats the limits that came with the session's last reply, however old.
	readAt := session.Calls[len(session.Calls)-1].Time.In(s.Now.Location())
	if slices.EqualFunc(s.Limits, store.Load(s.Now), func(ours, stored limits.Limit) bool {
		return !readAt.After(stored.ReadAt) || ours.Percent == stored.Percent && ours.ResetsAt.Equal(stored.ResetsAt)
	}) {
		return nil
	}
	return store.Save(s.Limits, readAt)
}
