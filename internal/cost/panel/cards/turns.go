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

// turnColumns have the least width at which each fits beside whole figures.
var turnColumns = []struct {
	heading string
	from    int
}{{"#", 0}, {"model", modelColumnFrom}, {"time", 50}, {"ctx", 0}, {"grew", 29}, {"hit", 22}, {"cost", 0}}

const modelColumnFrom = 38

func (s *sheet) turnsCard() ui.Card {
	card := ui.Card{Title: "Turns", Aside: s.paceToday()}
	if len(s.turns) == 0 {
		return card
	}
	shown := slices.Clone(last(s.turns, s.TurnRows))
	slices.Reverse(shown)
	rows := make([][]ui.Line, 1)
	for _, column := range turnColumns {
		rows[0] = append(rows[0], ui.Text(ui.Dim, column.heading))
	}
	usual := s.usualGrowth()
	for _, turn := range shown {
		rows = append(rows, s.turnRow(turn, usual))
	}
	for at, column := range slices.Backward(turnColumns) {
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
	for i, turn := range shown {
		card.Add(s.markerRows(turn.Time, newer)...)
		card.Add(table[i+1])
		if isReplay(turn) {
			card.Add(ui.Text(ui.Raised, "  ↳ replayed in full: "+growth(turn)))
		}
		newer = turn.Time
	}
	return card
}

// paceToday covers every session.
func (s *sheet) paceToday() ui.Line {
	var usd, turns float64
	for _, call := range s.today.Calls() {
		if call.Source == transcript.Reply && call.USD > 0 {
			usd, turns = usd+call.USD, turns+1
		}
	}
	if turns == 0 || s.ReadAt.IsZero() {
		return nil
	}
	pace := ui.Figure("today ", ui.Plain, humanize.USD(usd/turns), " each")
	if rate, ok := hourlyRate(s.block.Summary); ok {
		pace = ui.Join(pace, dot, ui.Figure("all ", s.rateTone(rate), derived(rate, s.block.Totals), "/hr"))
	}
	return pace
}

func (s *sheet) usualGrowth() int64 {
	var grown int64
	for _, turn := range s.turns[1:] {
		grown += max(turn.Growth, 0)
	}
	return grown / int64(max(len(s.turns)-1, 1))
}

// isReplay is a context that rose by far more than the turn added: history that had been set aside came back.
func isReplay(turn usage.Turn) bool {
	return turn.Number > 1 && turn.Growth > 20_000+2*(turn.CacheWrite()+turn.Input)
}

func (s *sheet) turnRow(turn usage.Turn, usualGrowth int64) []ui.Line {
	size := gradeFrom(ui.Plain, s.fill(turn.Context), 0.3, 0.5, 0.7)
	hit := ui.Normal
	if share := turn.CacheHit(); turn.Number == 1 || spend.IsSecondary(turn.Model) {
		hit = ui.Plain // there was nothing to hit
	} else if share < 0.895 {
		hit = ui.Extreme
	} else if share < 0.945 {
		hit = ui.High
	}
	model := s.Prices.Name(turn.Model)
	if spend.IsSecondary(turn.Model) {
		model = turn.Model
	}
	row := []ui.Line{
		ui.Text(ui.Dim, strconv.Itoa(turn.Number)), ui.Text(ui.Plain, model), ui.Text(ui.Dim, turn.Time.In(s.Now.Location()).Format("15:04")),
		ui.Text(size, humanize.Tokens(turn.Context)), ui.Text(ui.Plain, growth(turn)), ui.Text(hit, percent(turn.CacheHit())), ui.Text(ui.Plain, turnCost(turn)),
	}
	var whole ui.Tone
	switch before := turn.Context - turn.Growth; {
	case 5*turn.Growth <= -before: // the low hit and the cost of a compaction are expected
		whole = ui.Neutral
	case size >= ui.High:
		whole = size
	case turn.Number > 1 && turn.Growth >= max(5*usualGrowth, 10_000):
		whole = ui.Raised
	default:
		return row
	}
	for i := range row {
		row[i] = row[i].Toned(whole)
	}
	return row
}

// markerRows are the gateway's compaction steps between two turns, newest first.
func (s *sheet) markerRows(after, until time.Time) (rows []ui.Line) {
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
