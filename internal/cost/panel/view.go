package panel

import (
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/cards"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// view gathers what the cards show.
func (p *Panel) view(now time.Time) cards.View {
	session, _ := p.history.sessions.Session(p.sessionID)
	var latest usage.Turn
	if replies := session.Turns(); len(replies) > 0 {
		latest = replies[len(replies)-1]
	}
	told := p.fromMod
	if told.Session != p.sessionID {
		told = modReading{}
	}
	v := cards.View{
		Now: now, ReadAt: p.history.readAt, EndedAt: p.follower.endedAt, Refresh: p.config.Refresh,
		History: p.history.sessions, Repositories: p.history.repositories, Prices: p.history.reader.Prices,
		SessionID: p.sessionID, Directory: p.directory, NoSession: p.follower.noSession,
		Window:        p.profile.window(told, session, latest, p.history.reader.Prices),
		Cache:         cacheOf(told, latest),
		UnrecordedUSD: p.unrecordedUSD,
		RestartTokens: p.options.RestartTokens, ReplyRows: p.config.ReplyRows,
		Subscription: p.profile.subscription, Limits: p.state.Limits().Load(now),
		UsesAPIKey: p.profile.hasAPIKey && len(p.fromMod.Usage.RateLimits) == 0,
	}
	if p.config.SessionID != "" && session.ID == "" && !v.ReadAt.IsZero() {
		v.SessionID, v.NoSession = "", "No session with this id has had a reply: \"cloudcli-usage session\" lists those that have."
	}
	if v.Cache.ExpiresAt.After(now) && v.Cache.ExpiresAt.Before(p.nextDraw) {
		p.nextDraw = v.Cache.ExpiresAt
	}
	if p.gateway != nil {
		v.Gateway, v.Markers = p.gatewayPoller.Latest, p.gateway.Markers(p.transcript)
	}
	for _, err := range append([]error{p.openErr, p.arrangementErr, p.limitsErr}, p.options.Problems...) {
		if err != nil {
			v.Problems = append(v.Problems, err.Error())
		}
	}
	v.Problems = append(v.Problems, p.history.problems...)
	return v
}

// cacheOf prefers Claude Code's own figures, which count requests that leave no row.
func cacheOf(r modReading, latest usage.Turn) cards.Cache {
	told := r.Usage.PromptCache
	if lifetime, err := time.ParseDuration(told.TTL); err == nil && told.ExpiresAt > latest.Time.UnixMilli() && told.RecacheTokens > 0 {
		return cards.Cache{ExpiresAt: time.UnixMilli(told.ExpiresAt), Lifetime: lifetime, Tokens: told.RecacheTokens}
	}
	if latest.CacheRead+latest.CacheWrite() == 0 {
		return cards.Cache{}
	}
	return cards.Cache{ExpiresAt: latest.Time.Add(latest.CacheLifetime()), Lifetime: latest.CacheLifetime(), Tokens: latest.Context + latest.Output}
}
