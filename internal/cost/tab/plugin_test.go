package tab

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
)

func TestDoctor(t *testing.T) {
	url := "LITELLM_BASE_URL=" + litellmtest.Start(t).URL
	for _, tc := range []struct {
		env  string
		run  bool
		want string
	}{
		{"", false, "info info"},
		{url, false, "fail info"},
		{"CLOUDCLI_COST_OUT=~/x.html", false, "info warn"},
		{url + " LITELLM_TOKEN=" + litellmtest.MemberToken, true, "ok ok"},
		{url + " LITELLM_TOKEN=sk-wrong", true, "ok warn"},
	} {
		s := settings.FromEnviron(append(strings.Fields(tc.env), "HOME="+t.TempDir()))
		if tc.run {
			Refresh(t.Context(), s, Request{Files: PluginFiles(s)})
			if written, _ := os.ReadDir(PluginDir(s)); len(written) != len(Generated(s)) {
				t.Errorf("a run leaves %v, and uninstall knows of %v", written, Generated(s))
			}
		}
		checks := Doctor(t.Context(), s)
		if got := fmt.Sprintf("%s %s", checks[0].Status, checks[1].Status); got != tc.want || strings.Contains(fmt.Sprint(checks), "sk-") {
			t.Errorf("%q gives %+v, want %s", tc.env, checks, tc.want)
		}
	}
}
