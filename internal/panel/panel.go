// Package panel keeps one session's cards live. Start with [Open]; then
// [Panel.Feed] draws for the Claude Code mod and [Panel.Screen] for a terminal.
// [Doctor] checks the whole.
package panel

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/burst"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/cards"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/internal/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/internal/settings"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	// A tick is how often a few files are looked at, and so how late a turn can be.
	idleTick = 250 * time.Millisecond
	busyTick = 50 * time.Millisecond
	// lingerFor keeps the busy tick for a reply's row, which is written after the session has gone idle.
	lingerFor  = 2 * time.Second
	checkEvery = 2 * time.Second
)

// Config is what a command chooses.
type Config struct {
	Target
	TurnRows int
	// Refresh is how often the other sessions are read.
	Refresh time.Duration
}

// A Panel is the state behind the cards. It is not safe for concurrent use.
type Panel struct {
	config   Config
	settings *settings.Settings
	options  options.Options
	state    state.Dir
	follower *follower
	history  history

	sessionID, directory string
	profile              profile
	files                []transcript.File // the session's
	transcript           string
	isBehind             bool // the session has rows that history lacks

	report         report
	arrangement    cards.Arrangement
	arrangementErr error
	limitsErr      error

	transcriptWatch, reportWatch, limitsWatch, arrangementWatch fileWatch
	nextRefresh, nextCheck, cacheExpiry, busyAt                 time.Time

	burst       *burst.Poller // nil without Burst
	burstEvents int
	handoffs    burst.Handoffs
}

// Open fails for a process that is not running, or prices that the user has to correct.
func Open(s *settings.Settings, config Config) (*Panel, error) {
	reader, err := spend.Open(s)
	if err != nil {
		return nil, err
	}
	follower, err := newFollower(s.ClaudeDir(), config.Target)
	if err != nil {
		return nil, err
	}
	p := &Panel{config: config, settings: s, options: options.Read(s), state: state.For(s), follower: follower, history: history{reader: reader}}
	p.profile = readProfile(s, nil, config.Directory)
	if dir, isInstalled := burst.Dir(s.Home()); isInstalled {
		p.burst = burst.NewPoller(dir)
	}
	return p, nil
}

// look takes in the small files that have changed, and reports whether any had.
func (p *Panel) look(now time.Time) (changed bool) {
	before := *p.follower
	p.follower.follow()
	if !now.Before(p.nextCheck) {
		p.nextCheck = now.Add(checkEvery)
		p.follower.check(now)
		// Subagents write files of their own.
		if p.follower.session.Status == "busy" || p.follower.process.PID == 0 {
			p.isBehind = p.findFiles() || p.isBehind
		}
		p.history.reader.Burst.Refresh()
		if events := p.history.reader.Burst.Events(p.sessionID); events != p.burstEvents {
			p.burstEvents, p.isBehind = events, true
		}
	}
	if path := p.state.Report(p.follower.process.PID); p.reportWatch.changed(path) {
		if r, ok := readReport(path); ok {
			p.report, changed = r, true
			p.saveLimits()
		}
	}
	if id := cmp.Or(p.follower.session.ID, p.report.Session); id != p.sessionID {
		p.sessionID, p.directory, p.isBehind = id, cmp.Or(p.follower.session.Dir, p.config.Directory), true
		p.transcript = filepath.Join(p.settings.ClaudeDir(), "projects", transcript.FolderName(p.directory), id+".jsonl")
		p.profile = readProfile(p.settings, p.follower.process.Environ(), p.directory)
		changed = true
	}
	if p.transcriptWatch.changed(p.transcript) || p.follower.session.Status != before.session.Status {
		p.isBehind = true
	}
	if p.isBehind || p.follower.session.Status == "busy" && p.follower.endedAt.IsZero() {
		p.busyAt = now
	}
	if path := p.settings.PanelFile(); p.arrangementWatch.changed(path) {
		p.arrangement, p.arrangementErr = cards.LoadArrangement(path)
		changed = true
	}
	if !p.cacheExpiry.IsZero() && !now.Before(p.cacheExpiry) {
		p.cacheExpiry, changed = time.Time{}, true
	}
	return p.limitsWatch.changed(string(p.state.Limits())) || changed || p.follower.endedAt != before.endedAt || p.follower.noSession != before.noSession
}

// tick is how long to wait before the next update.
func (p *Panel) tick(now time.Time) time.Duration {
	if now.Sub(p.busyAt) < lingerFor {
		return busyTick
	}
	return idleTick
}

// update brings everything up to date, and reports whether the cards may have changed.
func (p *Panel) update(ctx context.Context, now time.Time) bool {
	now = now.Round(0) // the monotonic clock stands still while a laptop sleeps
	changed := p.look(now)
	if p.isBehind && p.sessionID != "" {
		before, _ := p.history.sessions.Session(p.sessionID)
		p.findFiles()
		p.isBehind = !p.history.refreshSession(ctx, p.sessionID)
		after, _ := p.history.sessions.Session(p.sessionID)
		changed = changed || p.burst != nil || !slices.Equal(before.Calls, after.Calls) || len(before.Compactions) != len(after.Compactions)
	}
	if !now.Before(p.nextRefresh) && p.history.refresh(ctx, p.sessionID, now) {
		p.nextRefresh, changed = now.Truncate(p.config.Refresh).Add(p.config.Refresh), true
	}
	return p.burst != nil && p.burst.Poll(ctx, p.sessionID, now) || changed
}

// findFiles reports whether the session's files differ from when it last looked.
func (p *Panel) findFiles() bool {
	if p.sessionID == "" {
		return false
	}
	before := p.files
	p.files = p.history.reader.Files(p.sessionID)
	var newest int64
	for _, file := range p.files {
		if file.Main && file.Stamp.Changed > newest {
			p.transcript, newest = file.Path, file.Stamp.Changed
		}
	}
	return !slices.Equal(before, p.files)
}

func (p *Panel) saveLimits() {
	if readings := p.report.Usage.RateLimits; len(readings) > 0 && p.report.MeasuredAt > 0 {
		p.limitsErr = p.state.Limits().Save(readings, time.UnixMilli(p.report.MeasuredAt))
	}
}

func (p *Panel) view(now time.Time) cards.View {
	session, _ := p.history.sessions.Session(p.sessionID)
	var latest usage.Turn
	if turns := session.Turns(); len(turns) > 0 {
		latest = turns[len(turns)-1]
	}
	told := p.report
	if told.Session != p.sessionID {
		told = report{}
	}
	v := cards.View{
		Now: now, ReadAt: p.history.readAt, EndedAt: p.follower.endedAt,
		History: p.history.sessions, Repositories: p.history.repositories, Prices: p.history.reader.Prices,
		SessionID: p.sessionID, Directory: p.directory, NoSession: p.follower.noSession,
		Window:        p.profile.window(told, session, latest, p.history.reader.Prices),
		Cache:         cacheOf(told, latest),
		RestartTokens: p.options.RestartTokens, TurnRows: p.config.TurnRows,
		Subscription: p.profile.subscription, Limits: p.state.Limits().Load(now),
		UsesAPIKey: p.profile.hasAPIKey && len(p.report.Usage.RateLimits) == 0,
	}
	if p.config.SessionID != "" && session.ID == "" && !v.ReadAt.IsZero() {
		v.SessionID, v.NoSession = "", "No session with this id has had a reply: \"cloudcli-usage session\" lists those that have."
	}
	if v.Cache.ExpiresAt.After(now) {
		p.cacheExpiry = v.Cache.ExpiresAt
	}
	if p.burst != nil {
		v.Burst = p.burst.Status
		v.Markers = slices.Concat(p.history.reader.Burst.Markers(p.sessionID), p.handoffs.In(p.transcript))
	}
	for _, err := range append([]error{p.arrangementErr, p.limitsErr}, p.options.Problems...) {
		if err != nil {
			v.Problems = append(v.Problems, err.Error())
		}
	}
	v.Problems = append(v.Problems, p.history.problems...)
	return v
}
