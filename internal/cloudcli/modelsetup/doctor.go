package modelsetup

import (
	"fmt"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

// Doctor checks the table, the menu and the pins.
func (st *Setup) Doctor() []part.Check {
	checks := []part.Check{st.checkMenu()}
	for _, warning := range st.Warnings {
		checks = append(checks, part.Check{Name: "models", Status: part.Warn, Detail: warning, Fix: "fix that, then run cloudcli-models menu"})
	}
	for _, pin := range st.Pins {
		checks = append(checks, st.checkOwnPin(pin)...)
	}
	return checks
}

func (st *Setup) checkMenu() part.Check {
	check := part.Check{Name: "model menu", Status: part.OK, Detail: st.Summary()}
	for _, entry := range st.Entries {
		if _, priced := st.choices.Table.Lookup(entry.Model); entry.Model != "" && entry.Dropped == "" && !priced {
			check.Status, check.Detail = part.Warn, fmt.Sprintf("%s is %s, which has no price", entry.Value, entry.Model)
			check.Fix = "cloudcli-models import " + PriceFileURL
			return check
		}
	}
	if st.Gateway && !st.choices.ListKnown() && st.choices.Drop == nil {
		check.Status, check.Fix = part.Info, "to keep fable and best in the menu anyway, set CLOUDCLI_DROP_MODELS=none"
	}
	return check
}

// checkOwnPin tells when the gateway has moved on from a pin that the user set.
func (st *Setup) checkOwnPin(pin modelmenu.Pin) []part.Check {
	newest := st.choices.Newest(pin.Family)
	if pin.Source == modelmenu.FromGateway || newest == "" || models.Canonical(newest) == models.Canonical(pin.Model) {
		return nil
	}
	name := pin.Variable
	if pin.Source == modelmenu.Forced {
		name = "CLOUDCLI_MODEL_PIN"
	}
	check := part.Check{
		Name: "model pin", Status: part.Warn,
		Detail: fmt.Sprintf("%s is %s, which the gateway does not list", name, pin.Model),
		Fix:    fmt.Sprintf("set it to %s, or remove it", newest),
	}
	for _, id := range st.choices.Served {
		if models.Canonical(id) == models.Canonical(pin.Model) {
			check.Status, check.Detail = part.Info, fmt.Sprintf("%s is %s, and the gateway serves a newer model", name, pin.Model)
		}
	}
	return []part.Check{check}
}

// Summary says in one line what is pinned and why.
func (st *Setup) Summary() string {
	switch {
	case len(st.Pins) > 0:
		return "pinned: " + listPins(st.Pins)
	case !st.Gateway:
		return "no gateway, so nothing is pinned"
	case st.choices.NoPins:
		return "CLOUDCLI_MODEL_PIN is none, so nothing is pinned"
	case st.Listed.IsZero():
		return "the gateway's models are not known yet, so nothing is pinned"
	}
	return "the gateway lists no version of Claude, so nothing is pinned"
}

func listPins(pins []modelmenu.Pin) string {
	words := make([]string, len(pins))
	for i, pin := range pins {
		words[i] = pin.Family + " = " + pin.Model
	}
	return strings.Join(words, ", ")
}
