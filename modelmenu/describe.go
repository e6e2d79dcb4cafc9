package modelmenu

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

func (m menu) describe(a alias, e Entry) string {
	purpose := a.purpose
	if a.value == "opusplan" {
		planner := "Opus"
		if id := m.newestOf("opus"); id != "" {
			planner = m.Table.Name(id) + " (" + m.price(id) + ")"
		}
		purpose += " " + planner
	}
	if e.Send != "" {
		purpose = "The most capable model that is served"
	}
	if e.Model == "" {
		return purpose + "."
	}
	what := m.Table.Name(e.Model)
	if e.Window > 0 {
		what += ", " + Tokens(e.Window) + " context"
	}
	price := m.price(e.Model)
	return what + ". " + purpose + ". " + strings.ToUpper(price[:1]) + price[1:] + "."
}

func (p Plan) price(id string) string {
	model, ok := p.Table.Lookup(id)
	if !ok {
		return "price unknown"
	}
	price := model.PriceAt(cmp.Or(p.Now, time.Now()))
	text := inAndOut(price.Rates) + " per Mtok"
	if tier := price.LongPrompt; tier.Above > 0 {
		text += ", " + inAndOut(tier.Rates) + " above " + Tokens(int(tier.Above))
	}
	return text
}

func inAndOut(r models.Rates) string { return Rate(r.Input) + "/" + Rate(r.Output) }

// Rate writes a price as price lists do: $4, $0.10, $0.125.
func Rate(dollars float64) string {
	dollars = math.Round(dollars*1e6) / 1e6
	text := strconv.FormatFloat(dollars, 'f', -1, 64)
	if _, cents, _ := strings.Cut(text, "."); len(cents) == 1 {
		text += "0"
	}
	return "$" + text
}

// Tokens writes a context size as price lists do: 200K, 1M.
func Tokens(n int) string {
	if n >= 1_000_000 {
		return fmt.Sprintf("%.3gM", float64(n)/1e6)
	}
	return fmt.Sprintf("%.0fK", float64(n)/1e3)
}
