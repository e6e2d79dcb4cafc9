package features

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	costchip "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/cost-chip"
)

// cost keeps the chip apart from the refresh, as a systemd timer can feed it instead.
func cost(c *choices) []bundle.Feature {
	return []bundle.Feature{
		c.switched("CLOUDCLI_COST", bundle.Feature{ID: "cost-refresh", Group: "cost"}),
		costchip.Feature,
	}
}
