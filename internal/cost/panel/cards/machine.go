package cards

import (
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
)

// DashboardKey opens Burst's dashboard.
const DashboardKey = "v"

const mostProblems = 4

func (s *sheet) machineCard() ui.Card {
	card := ui.Card{Title: "This machine"}
	account := ui.Text(ui.Dim, "– (no plan is known)")
	switch {
	case s.UsesAPIKey:
		account = ui.Text(ui.Plain, "API key")
	case s.Subscription.Name != "":
		account = ui.Text(ui.Plain, s.Subscription.Name+" plan")
	case len(s.Limits) > 0:
		account = ui.Text(ui.Plain, "subscription")
	}
	card.Add(s.labelled("account", account, ui.Text(ui.Dim, "$ at API rates"))...)
	if s.Burst != nil {
		card.Add(s.proxyLines()...)
		card.Add(s.labelled("", ui.Button("burst", "v: Open Burst", DashboardKey))...)
	}
	if unpriced := s.month.Summary().UnpricedModels(); len(unpriced) > 0 {
		card.Add(ui.Wrap(s.width, ui.Raised, "! ", "No price for "+strings.Join(first(unpriced, 3), ", ")+": add it to models.json.")...)
	}
	for _, problem := range first(s.Problems, mostProblems) {
		card.Add(first(ui.Wrap(s.width, ui.High, "! ", problem), 6)...)
	}
	return card
}

func (s *sheet) proxyLines() []ui.Line {
	b := s.Burst
	if b.Unreachable != "" {
		return append(s.labelled("Burst", ui.Text(ui.High, "not answering")), first(ui.Wrap(s.width, ui.Dim, "", b.Unreachable), 3)...)
	}
	items := []ui.Line{ui.Text(ui.Normal, "primary")}
	if b.Bypassed != "" {
		items[0] = ui.Text(ui.High, "not in use")
	} else if b.OnSecondary {
		items[0] = ui.Text(ui.Raised, "secondary")
	}
	if b.Failing {
		items = append(items, ui.Text(ui.High, "Anthropic is not answering"))
	}
	lines := s.labelled("Burst", append(items, ui.Text(ui.Dim, b.Version), ui.Link(b.URL))...)
	lines = append(lines, first(ui.Wrap(s.width, ui.Dim, "", b.Bypassed), 4)...)
	for _, problem := range first(b.Problems, mostProblems) {
		tone := ui.Raised
		if problem.IsError {
			tone = ui.High
		}
		lines = append(lines, first(ui.Wrap(s.width, tone, "! ", problem.Title), 3)...)
	}
	return lines
}
