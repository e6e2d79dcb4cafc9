package cards

import (
	"slices"
	"strconv"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// replyColumns have the least width at which each fits beside whole figures.
var replyColumns = []struct {
	heading string
	from    int
}{{"#", 0}, {"model", modelColumnFrom}, {"time", 50}, {"ctx", 0}, {"grew", 29}, {"hit", 22}, {"cost", 0}}

const modelColumnFrom = 38

func (s *snapshot) repliesCard() ui.Card {
	card := ui.Card{Title: "Replies", Aside: s.paceToday()}
	if len(s.replies) == 0 {
		return card
	}
	shown := slices.Clone(last(s.replies, s.ReplyRows))
	slices.Reverse(shown)
	rows := make([][]ui.Line, 1)
	for _, column := range replyColumns {
		rows[0] = append(rows[0], ui.Text(ui.Dim, column.heading))
	}
	usual := s.usualGrowth()
	for _, reply := range shown {
		rows = append(rows, s.replyRow(reply, usual))
	}
	for at, column := range slices.Backward(replyColumns) {
		for i := range rows {
			if s.width < column.from {
				rows[i] = slices.Delete(rows[i], at, at+1)
			}
		}
	}
	flex := 1
	if s.width < modelColumnFrom {
		flex = 0
	}
	table := ui.Table(s.width, flex, rows)
	card.Add(table[0])
	newer := s.Now.AddDate(1, 0, 0)
	for i, reply := range shown {
		card.Add(s.markerRows(reply.Time, newer)...)
		card.Add(table[i+1])
		if isReplay(reply) {
			card.Add(ui.Text(ui.Raised, "  ↳ replayed in full: "+growth(reply)))
		}
		newer = reply.Time
	}
	return card
}

// paceToday covers every session.
func (s *snapshot) paceToday() ui.Line {
	var usd, replies float64
	for _, call := range s.today.Calls() {
		if call.Source == transcript.Reply && call.USD > 0 {
			usd, replies = usd+call.USD, replies+1
		}
	}
	if replies == 0 || s.ReadAt.IsZero() {
		return nil
	}
	pace := ui.Figure("today ", ui.Plain, humanize.USD(usd/replies), " each")
	if rate, ok := hourlyRate(s.block.Summary); ok {
		pace = ui.Join(pace, dot, ui.Figure("all ", s.rateTone(rate), derived(rate, s.block.Totals), "/hr"))
	}
	return pace
}

func (s *snapshot) usualGrowth() int64 {
	var grown int64
	for _, reply := range s.replies[1:] {
		grown += max(reply.Growth, 0)
	}
	return grown / int64(max(len(s.replies)-1, 1))
}

// isReplay is a context that rose by far more than the reply added: history that had been set aside came back.
func isReplay(reply usage.Turn) bool {
	return reply.Number > 1 && reply.Growth > 20_000+2*(reply.CacheWrite()+reply.Input)
}

func (s *snapshot) replyRow(reply usage.Turn, usualGrowth int64) []ui.Line {
	size := gradeFrom(ui.Plain, s.fill(reply.Context), 0.3, 0.5, 0.7)
	hit := ui.Normal
	if share := reply.CacheHit(); reply.Number == 1 || spend.IsSecondary(reply.Model) {
		hit = ui.Plain // there was nothing to hit
	} else if share < 0.895 {
		hit = ui.Extreme
	} else if share < 0.945 {
		hit = ui.High
	}
	model := s.Prices.Name(reply.Model)
	if spend.IsSecondary(reply.Model) {
		model = reply.Model
	}
	row := []ui.Line{
		ui.Text(ui.Dim, strconv.Itoa(reply.Number)), ui.Text(ui.Plain, model), ui.Text(ui.Dim, reply.Time.In(s.Now.Location()).Format("15:04")),
		ui.Text(size, humanize.Tokens(reply.Context)), ui.Text(ui.Plain, growth(reply)), ui.Text(hit, percent(reply.CacheHit())), ui.Text(ui.Plain, replyCost(reply)),
	}
	var whole ui.Tone
	switch before := reply.Context - reply.Growth; {
	case 5*reply.Growth <= -before: // the low hit and the cost of a compaction are expected
		whole = ui.Neutral
	case size >= ui.High:
		whole = size
	case reply.Number > 1 && reply.Growth >= max(5*usualGrowth, 10_000):
		whole = ui.Raised
	default:
		return row
	}
	for i := range row {
		row[i] = row[i].Toned(whole)
	}
	return row
}

// markerRows are the gateway's compaction steps between two replies, newest first.
func (s *snapshot) markerRows(after, until time.Time) (rows []ui.Line) {
	markers := slices.SortedStableFunc(slices.Values(s.Markers), func(a, b gateway.Marker) int { return a.Time.Compare(b.Time) })
	isFinished := false
	for _, marker := range slices.Backward(markers) {
		if !marker.Time.After(after) || marker.Time.After(until) || marker.Step == gateway.Pending && isFinished {
			continue
		}
		isFinished = marker.Step == gateway.Finished
		paid := " (" + humanize.USD(marker.USD) + ")"
		if marker.USD == 0 {
			paid = ""
		}
		rows = append(rows, map[gateway.Step]ui.Line{
			gateway.Started:  ui.Text(ui.Raised, "── compaction started"),
			gateway.Pending:  ui.Text(ui.Neutral, "── compaction pending (next prompt)"),
			gateway.Failed:   ui.Text(ui.High, "── compaction failed"+paid),
			gateway.Finished: ui.Text(ui.Normal, "── compaction finished"+paid),
			gateway.Full:     ui.Text(ui.Normal, "── full compaction"),
		}[marker.Step])
	}
	return rows
}
