package cards

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const mostRanked = 5

type sessionToday struct {
	usage.Session
	sum  usage.Summary
	name ui.Line
	tone ui.Tone
}

func (s *snapshot) sessionsCard() ui.Card {
	card := ui.Card{Title: "Sessions today", Aside: ui.Text(ui.Dim, strconv.Itoa(len(s.today)))}
	sessions := s.rankedSessions()
	if len(sessions) == 0 {
		return card
	}
	var rows [][]ui.Line
	for rank, session := range sessions {
		if rank >= mostRanked && session.ID != s.SessionID {
			continue
		}
		bar := ui.Gauge(max(s.width-28, 1), sessions[0].sum.USD, session.sum.USD, session.tone)
		rows = append(rows, []ui.Line{session.name, bar, ui.Text(ui.Plain, cost(session.sum.Totals)), ui.Text(ui.Dim, clock(session.sum.Last, s.Now))})
	}
	card.Add(ui.Table(s.width, 1, rows)...)
	card.Add(s.mostExpensiveReplies(sessions)...)
	return card
}

func (s *snapshot) rankedSessions() (sessions []sessionToday) {
	for _, session := range s.today {
		sessions = append(sessions, sessionToday{Session: session, sum: session.Summary()})
	}
	slices.SortFunc(sessions, func(a, b sessionToday) int { return cmp.Or(cmp.Compare(b.sum.USD, a.sum.USD), cmp.Compare(a.ID, b.ID)) })
	for i := range sessions {
		session, mark := &sessions[i], "  "
		if session.tone = ui.Series(i); session.ID == s.SessionID {
			session.tone, mark = ui.Current, " ◀"
		}
		session.name = ui.Text(session.tone, shortID(session.ID)+mark)
	}
	return sessions
}

func (s *snapshot) mostExpensiveReplies(sessions []sessionToday) []ui.Line {
	type ranked struct {
		usage.Turn
		of *sessionToday
	}
	var replies []ranked
	today := usage.DaysAgo(s.Now, 0)
	for i := range sessions {
		whole, _ := s.History.Session(sessions[i].ID) // numbers and reasons depend on earlier days
		for _, reply := range whole.Turns() {
			if reply.USD > 0 && !reply.Time.Before(today) {
				replies = append(replies, ranked{reply, &sessions[i]})
			}
		}
	}
	if len(replies) == 0 {
		return nil
	}
	slices.SortStableFunc(replies, func(a, b ranked) int { return cmp.Compare(b.USD, a.USD) })
	replies = first(replies, mostRanked)
	var rows [][]ui.Line
	for _, reply := range replies {
		row := []ui.Line{
			reply.of.name, ui.Text(ui.Dim, "#"+strconv.Itoa(reply.Number)), ui.Text(ui.Plain, replyCost(reply.Turn)),
			ui.Text(ui.Dim, humanize.Tokens(reply.Context)), ui.Text(ui.Dim, clock(reply.Time, s.Now)), ui.Text(ui.Plain, folderName(reply.of.Directory)),
		}
		rows = append(rows, first(row, max(min(s.width/7, len(row)), 3)))
	}
	lines := []ui.Line{ui.Bold(ui.Plain, "Most expensive replies")}
	for i, line := range ui.Table(s.width, len(rows[0])-1, rows) {
		lines = append(lines, line)
		lines = append(lines, ui.Wrap(s.width, ui.Dim, "  ↳ ", string(replies[i].Reason))...)
	}
	return lines
}
