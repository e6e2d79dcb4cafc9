package cards

import (
	"cmp"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// The shares of the window from which a context is expensive, and wasteful.
const (
	raisedFill = 0.4
	highFill   = 0.7
)

// fill is 0 when the window is unknown.
func (s *snapshot) fill(context int64) float64 {
	if s.Window.Tokens == 0 {
		return 0
	}
	return float64(context) / float64(s.Window.Tokens)
}

func (s *snapshot) lineAt(fill float64) int64 { return int64(fill * float64(s.Window.Tokens)) }

// context is what the next reply will send. After a compaction the latest reply no longer tells.
func (s *snapshot) context(latest usage.Turn) int64 {
	if sent := s.Gateway.Context; sent != nil {
		return sent.Tokens
	}
	if _, compaction := s.session.LastReply(); compaction != nil && compaction.After > 0 {
		return compaction.After
	}
	return latest.Context
}

func (s *snapshot) contextLines(latest usage.Turn) []ui.Line {
	if sent := s.Gateway.Context; sent != nil {
		return s.gatewayContextLines(sent)
	}
	context := s.context(latest)
	if s.Window.Tokens == 0 {
		return s.labelled("context", ui.Text(ui.Plain, humanize.Tokens(context)), ui.Text(ui.Dim, "window – (unknown model)"))
	}
	fill := s.fill(context)
	tone := ui.Grade(fill, raisedFill, highFill)
	bar := ui.Bar(s.chartWidth(), 1, []ui.Value{{Amount: fill, Tone: tone}}, ui.Value{Amount: raisedFill, Tone: ui.Raised}, ui.Value{Amount: highFill, Tone: ui.High})
	lines := []ui.Line{s.chartRow("context", bar, ui.Text(tone, humanize.Tokens(context)))}
	lines = append(lines, s.labelled("",
		ui.Figure("", tone, percent(fill), " of "+humanize.Tokens(s.Window.Tokens)),
		ui.Figure("expensive ", ui.Raised, humanize.Tokens(s.lineAt(raisedFill)), ""),
		ui.Figure("wasteful ", ui.High, humanize.Tokens(s.lineAt(highFill)), ""))...)
	return append(lines, s.windowLines()...)
}

func (s *snapshot) windowLines() []ui.Line {
	var items []ui.Line
	if s.Window.CompactAt > 0 {
		items = append(items, ui.Text(ui.Dim, "compacts at "+humanize.Tokens(s.Window.CompactAt)))
	}
	if s.Window.IsCapped {
		items = append(items, ui.Text(ui.Raised, "200k cap forced"), ui.Text(ui.Dim, "CLAUDE_CODE_DISABLE_1M_CONTEXT"))
	} else if s.Window.OfModel > s.Window.Tokens {
		items = append(items, ui.Text(ui.Dim, "model holds "+humanize.Tokens(s.Window.OfModel)))
	}
	if len(s.replies) == 0 {
		return s.labelled("context", items...)
	}
	return s.labelled("", items...)
}

func (s *snapshot) gatewayContextLines(sent *gateway.Context) []ui.Line {
	fill := float64(sent.Tokens) / float64(sent.CompactAt)
	tone := ui.Grade(100*fill, sent.WarnAtPercent, 100)
	parts, legend := []ui.Value{{Amount: float64(sent.Tokens), Tone: tone}}, []ui.Line{}
	for i, part := range first(sent.Parts, 12) {
		parts = append(parts[:i], ui.Value{Amount: float64(part.Tokens), Tone: ui.Series(i)})
		legend = append(legend, ui.Join(ui.Text(ui.Series(i), "■ "), ui.Text(ui.Dim, part.Name+" "+humanize.Tokens(part.Tokens))))
	}
	limit := float64(sent.CompactAt)
	bar := ui.Bar(s.chartWidth(), 1.1*max(limit, float64(sent.Tokens)), parts, ui.Value{Amount: limit, Tone: ui.High})
	lines := append([]ui.Line{s.chartRow("context", bar, ui.Text(tone, humanize.Tokens(sent.Tokens)))}, s.labelled("", legend...)...)
	return append(lines, s.labelled("", sent.Facts...)...)
}

// repliesLeft is how soon the context reaches its next line, at the pace of the last replies.
func (s *snapshot) repliesLeft(context int64) (replies int, line string) {
	var grown, counted int64
	for _, reply := range last(s.replies[1:], 10) {
		if reply.Growth >= 0 && !reply.Compacted {
			grown, counted = grown+reply.Growth, counted+1
		}
	}
	if counted < 3 || grown <= 500*counted {
		return 0, ""
	}
	target, line := cmp.Or(s.Window.CompactAt, s.Window.Tokens), "compaction"
	if sent := s.Gateway.Context; sent != nil {
		target = sent.CompactAt
	} else if context < s.lineAt(raisedFill) {
		target, line = s.lineAt(raisedFill), "the context gets expensive"
	}
	return int((target - context) * counted / grown), line
}
