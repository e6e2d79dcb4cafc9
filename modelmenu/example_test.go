package modelmenu_test

import (
	"fmt"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

func ExamplePlan() {
	plan := modelmenu.Plan{
		Table:         models.Builtin(),
		Now:           time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC),
		BehindGateway: true,
		Served:        []string{"claude-opus-4-8", "aws/claude-opus-5"},
	}
	for _, pin := range plan.Pins() {
		fmt.Printf("%s=%s\n", pin.Variable, pin.Model)
	}
	for _, entry := range plan.Menu(modelmenu.Aliases{"default": "aws/claude-opus-5"}) {
		if entry.Dropped == "" {
			fmt.Printf("%s: %s\n", entry.Value, entry.Description)
		}
	}
	// Output:
	// ANTHROPIC_DEFAULT_OPUS_MODEL=aws/claude-opus-5
	// default: Opus 5, 1M context. Your account's default. $5/$25 per Mtok.
	// opus: Opus 5, 1M context. For complex, everyday work. $5/$25 per Mtok.
	// opus[1m]: Opus 5, 1M context. Complex work in long sessions. $5/$25 per Mtok.
}
