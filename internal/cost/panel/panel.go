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

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/cards"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

const (
	// A tick is how often a few files are looked at, and so how late a reply can be.
	idleTick = 250 * time.Millisecond
	busyTick = 50 * time.Millisecond
	// lingerFor keeps the busy tick for a reply's row, which is written after the session has gone idle.
	lingerFor  = 2 * time.Second
	checkEvery = 2 * time.Second
	// drawEvery keeps the countdowns moving, however seldom the other sessions are read.
	drawEvery = 30 * time.Second
)

// Config is what a command chooses.
type Config struct {
	Target
	ReplyRows int
	// Refresh is how often the other sessions are read; 0 for the user's setting.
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

	unrecordedUSD float64
	isCompared    bool // since the last report or row

	fromMod        modReading
	arrangement    cards.Arrangement
	arrangementErr error
	limitsErr      error
	openErr        error // of the last try to open the gateway's dashboard

	transcriptWatch, reportWatch, limitsWatch, arrangementWatch fileWatch
	nextRefresh, nextCheck, nextDraw, busyAt                    time.Time

	gateway       gateway.Gateway // nil without one
	gatewayPoller gateway.Poller
}

// Open fails for a process that is not running, an id that fits several sessions, or prices that the user has to correct.
func Open(ctx context.Context, s *settings.Settings, config Config) (*Panel, error) {
	reader, err := spend.Open(s)
	if err != nil {
		return nil, err
	}
	if config.SessionID, err = fullSessionID(ctx, reader.Source, config.SessionID); err != nil {
		return nil, err
	}
	follower, err := newFollower(s.ClaudeDir(), config.Target)
	if err != nil {
		return nil, err
	}
	p := &Panel{config: config, settings: s, options: options.Read(s), state: state.For(s), follower: follower, history: history{reader: reader}, gateway: reader.Gateway}
	p.config.Refresh = cmp.Or(config.Refresh, p.options.Refresh)
	p.profile = readProfile(s, nil, config.Directory)
	return p, nil
}

// look takes in the small files that have changed, and reports whether any had.
func (p *Panel) look(now time.Time) (changed bool) {
	before := *p.follower
	p.follower.follow()
	isCheckDue := !now.Before(p.nextCheck)
	if isCheckDue {
		p.nextCheck = now.Add(checkEvery)
		p.follower.check(now)
	}
	if path := p.state.Report(p.follower.process.PID); p.reportWatch.changed(path) {
		if r, ok := readModReading(path); ok {
			p.fromMod, p.busyAt, changed = r, now, true
			p.saveLimits()
		}
	}
	if id := cmp.Or(p.follower.session.ID, p.fromMod.Session); id != p.sessionID {
		p.switchTo(id)
		changed = true
	} else if isCheckDue && p.hasOtherNews() {
		p.isBehind = true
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
	if !now.Before(p.nextDraw) {
		p.nextDraw, changed = now.Truncate(drawEvery).Add(drawEvery), true
	}
	return p.limitsWatch.changed(string(p.state.Limits())) || changed || p.follower.endedAt != before.endedAt || p.follower.noSession != before.noSession
}

// switchTo starts on another session.
func (p *Panel) switchTo(id string) {
	p.sessionID, p.directory, p.isBehind = id, cmp.Or(p.follower.session.Dir, p.config.Directory), true
	p.transcript = filepath.Join(p.settings.ClaudeDir(), "projects", transcript.FolderName(p.directory), id+".jsonl")
	p.profile = readProfile(p.settings, p.follower.process.Environ(), p.directory)
	p.unrecordedUSD = 0
	if p.gateway != nil {
		p.gateway.Follow(id)
	}
}

// hasOtherNews looks beyond the main transcript: subagents write files of their own, and a gateway its log.
func (p *Panel) hasOtherNews() bool {
	mayHaveSubagents := p.follower.session.Status == "busy" || p.follower.process.PID == 0
	hasNewRows := mayHaveSubagents && p.findFiles()
	return p.gateway != nil && p.gateway.Refresh() || hasNewRows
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
		changed = changed || p.gateway != nil || !slices.Equal(before.Calls, after.Calls) || len(before.Compactions) != len(after.Compactions)
	}
	if !now.Before(p.nextRefresh) && p.history.refresh(ctx, p.sessionID, now) {
		p.nextRefresh, changed = now.Truncate(p.config.Refresh).Add(p.config.Refresh), true
	}
	changed = p.compareTotals(now) || changed
	return p.gateway != nil && p.gatewayPoller.Poll(ctx, p.gateway, p.sessionID, now) || changed
}

// compareTotals waits for quiet, as Claude Code counts a reply before it writes the row. It reports whether the gap changed.
func (p *Panel) compareTotals(now time.Time) bool {
	wasCompared, before := p.isCompared, p.unrecordedUSD
	if p.isCompared = p.tick(now) == idleTick; p.isCompared && !wasCompared && p.fromMod.Session == p.sessionID {
		session, _ := p.history.sessions.Session(p.sessionID)
		p.unrecordedUSD = spend.Unrecorded(session, p.fromMod.Usage.Cost.USD)
	}
	return p.unrecordedUSD != before
}

// findFiles reports whether the session's files differ from when it last looked.
func (p *Panel) findFiles() bool {
	if p.sessionID == "" {
		return false
	}
	before := p.files
	p.files = p.history.reader.Files(p.sessionID)
	p.transcript = cmp.Or(transcript.MainPath(p.files), p.transcript)
	return !slices.Equal(before, p.files)
}

func (p *Panel) saveLimits() {
	if readings := p.fromMod.Usage.RateLimits; len(readings) > 0 && p.fromMod.MeasuredAt > 0 {
		p.limitsErr = p.state.Limits().Save(readings, time.UnixMilli(p.fromMod.MeasuredAt))
	}
}
