package features

import (
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

func TestCostSwitchStopsTheRefreshAndLeavesTheChip(t *testing.T) {
	features := cost(&choices{Settings: settings.FromEnviron([]string{"CLOUDCLI_COST=0"})})
	if refresh, chip := features[0], features[1]; refresh.ID != "cost-refresh" || refresh.Off == "" || chip.Off != "" {
		t.Errorf("features %+v", features)
	}
}
