package modelmenu

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

// families have an alias each. They are in the order that stands in for a default which is not served.
var families = []string{"opus", "sonnet", "haiku", "fable"}

// A Plan is all that decides the menu and the pins. Only Table is required.
type Plan struct {
	Table *models.Table
	// Now dates the prices; by default, the present.
	Now time.Time
	// BehindGateway turns pinning and dropping on.
	BehindGateway bool
	// Served is the gateway's list of ids, when known.
	Served []string
	// Getenv reads Claude Code's environment, for the user's own pins and context limit.
	Getenv func(string) string
	// Opus pins Opus to this id, whatever else is set.
	Opus string
	// NoPins sends the aliases through untouched.
	NoPins bool
	// Drop, unless nil, replaces the choice of entries to drop.
	Drop []string
}

// A Source says who chose a pin.
type Source string

// The sources of a pin, weakest first.
const (
	FromGateway Source = "gateway" // the newest model that is served
	FromUser    Source = "user"    // the user's own ANTHROPIC_DEFAULT_*_MODEL
	Forced      Source = "forced"  // Plan.Opus
)

// A Pin fixes what one family's aliases mean, by an environment variable that Claude Code reads.
type Pin struct {
	Family   string `json:"family"`
	Variable string `json:"variable"`
	Model    string `json:"model"`
	Source   Source `json:"source"`
}

// Pins has a [Pin] for each family that is pinned.
func (p Plan) Pins() []Pin {
	pins := []Pin{}
	for _, family := range families {
		pin := Pin{Family: family, Variable: "ANTHROPIC_DEFAULT_" + strings.ToUpper(family) + "_MODEL"}
		switch own := p.getenv(pin.Variable); {
		case family == "opus" && p.Opus != "":
			pin.Model, pin.Source = p.Opus, Forced
		case own != "":
			pin.Model, pin.Source = own, FromUser
		case p.BehindGateway && !p.NoPins && !p.servesAnyVersion(family):
			pin.Model, pin.Source = p.Newest(family), FromGateway
		}
		if pin.Model != "" {
			pins = append(pins, pin)
		}
	}
	return pins
}

// Newest is the gateway's id for the newest model that it serves of a family, or "".
func (p Plan) Newest(family string) string {
	var ids []string
	for _, id := range p.Served {
		if p.release(id).Family == family {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	// Among spellings of one model the shortest is the plainest, and the least tied to one route.
	return slices.MinFunc(ids, func(a, b string) int {
		return cmp.Or(p.release(b).Compare(p.release(a)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
}

// ListKnown reports whether Served says anything of Claude. A gateway that
// lists only other names usually maps Claude's ids by itself.
func (p Plan) ListKnown() bool { return p.BehindGateway && slices.ContainsFunc(families, p.lists) }

func (p Plan) lists(family string) bool { return p.Newest(family) != "" || p.servesAnyVersion(family) }

// servesAnyVersion looks for a wildcard such as "claude-*".
func (p Plan) servesAnyVersion(family string) bool {
	return slices.ContainsFunc(p.Served, func(id string) bool {
		prefix, wild := strings.CutSuffix(id, "*")
		return wild && strings.HasPrefix("claude-"+family+"-", prefix)
	})
}

// release also understands the gateway's own names, where the table has them as spellings.
func (p Plan) release(id string) models.Release {
	if m, ok := p.Table.Lookup(id); ok {
		id = m.ID
	}
	release, _ := models.ParseID(id)
	return release
}

func (p Plan) getenv(key string) string {
	if p.Getenv == nil {
		return ""
	}
	return strings.TrimSpace(p.Getenv(key))
}
