package spend

import (
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/burst"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/gateway"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
)

// The one gateway that the panel reads, and the subcommand that opens its dashboard.
const (
	GatewayName    = "Claude Burst"
	GatewayCommand = "burst"
)

// FindGateway is nil if none is installed.
func FindGateway(s *settings.Settings) gateway.Gateway {
	return burst.Find(s.Home(), state.For(s).File("burst.gob"))
}
