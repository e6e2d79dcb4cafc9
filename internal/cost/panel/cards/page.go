package cards

import (
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/ui"
)

// A Page is the cards at one width.
type Page struct {
	Status ui.Line // "live", or how long ago it stopped
	cards  []ui.Card
	table  int // which card is the reply table, or -1
	width  int
}

// Header is the top line, with something at its right.
func (p Page) Header(right ui.Line) ui.Line {
	return ui.Spread(p.width, ui.Join(ui.Bold(ui.Plain, "Usage  "), p.Status), right)
}

// Rows is every card in full.
func (p Page) Rows() (rows []ui.Line) {
	for _, card := range p.cards {
		rows = append(rows, card.Rows(p.width)...)
	}
	return rows
}

// Fit is what there is room for in height rows. The reply table has its room first,
// wherever it stands; the other cards share the rest from the top down.
func (p Page) Fit(height int) (rows []ui.Line) {
	room := height
	if p.table >= 0 {
		room -= len(p.cards[p.table].Rows(p.width))
	}
	frame := len(ui.Card{}.Rows(p.width))
	for i, card := range p.cards {
		if i != p.table {
			if room <= frame {
				continue
			}
			card.Body = card.Body[:min(len(card.Body), room-frame)]
			room -= frame + len(card.Body)
		}
		rows = slices.Concat(rows, card.Rows(p.width))
	}
	return rows[:min(len(rows), max(height, 0))]
}
