package cards

import (
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// DashboardKey opens the gateway's dashboard.
const DashboardKey = "v"

const mostProblems = 4

func (s *snapshot) machineCard() ui.Card {
	card := ui.Card{Title: "This machine"}
	account := ui.Text(ui.Dim, "– (sign-in unknown)")
	switch {
	case s.UsesAPIKey:
		account = ui.Text(ui.Plain, "API key")
	case s.Subscription.Name != "":
		account = ui.Text(ui.Plain, s.Subscription.Name+" subscription")
	case len(s.Limits) > 0:
		account = ui.Text(ui.Plain, "subscription")
	}
	card.Add(s.labelled("account", account, ui.Text(ui.Dim, "$ at API rates"))...)
	if g := s.Gateway; g.Name != "" {
		card.Add(s.labelled(g.Name, g.State...)...)
		card.Add(first(ui.Wrap(s.width, ui.Dim, "", g.Trouble), 4)...)
		for _, problem := range first(g.Problems, mostProblems) {
			card.Add(first(ui.Wrap(s.width, problem.Tone, "! ", problem.Text), 3)...)
		}
		card.Add(s.labelled("", ui.Button(spend.GatewayCommand, DashboardKey+": Open "+g.Name, DashboardKey))...)
	}
	if unpriced := s.month.Summary().UnpricedModels(); len(unpriced) > 0 {
		card.Add(ui.Wrap(s.width, ui.Raised, "! ", "No price for "+strings.Join(first(unpriced, 3), ", ")+": add it to models.json.")...)
	}
	if partial := s.month.Summary().Partial; partial > 0 {
		card.Add(ui.Wrap(s.width, ui.Dim, "≥ ", "is a lower bound: "+usage.PartialReason(partial)+".")...)
	}
	for _, problem := range first(s.Problems, mostProblems) {
		card.Add(first(ui.Wrap(s.width, ui.High, "! ", problem), 6)...)
	}
	return card
}
