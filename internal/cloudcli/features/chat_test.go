package features

import (
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

func TestOnlyStreamingNeedsTheBrowserHalf(t *testing.T) {
	c := &choices{Settings: settings.FromEnviron([]string{"HOME=" + t.TempDir(), "CLOUDCLI_FRONTEND=0"})}
	for _, feature := range chat(c) {
		if off := feature.Off != ""; off != (feature.ID == "stream") {
			t.Errorf("%s: off is %q", feature.ID, feature.Off)
		}
	}
}
