package slack

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/slackreport"
)

func TestTheSkillStatesTheRealLimits(t *testing.T) {
	file := Files(settings.FromEnviron([]string{"HOME=/home/a b"}), "")[0]
	if want := "/home/a b/.claude/skills/reporting-to-slack/SKILL.md"; file.Path != want {
		t.Errorf("installed as %s, want %s", file.Path, want)
	}
	for unit, limit := range map[string]int{
		"words |": slackreport.MaxMessageWords, "bullets": slackreport.MaxBullets,
		"words.": slackreport.MaxBulletWords, "characters": slackreport.MaxLineChars,
	} {
		if want := fmt.Sprintf("at most %d %s", limit, unit); !strings.Contains(strings.ToLower(string(file.Data)), want) {
			t.Errorf("the skill does not say %q", want)
		}
	}
}

func TestDoctor(t *testing.T) {
	for url, want := range map[string]part.Status{"": part.Info, "hooks.test/MARKED": part.Fail, "https://hooks.test/MARKED": part.OK} {
		check := Doctor(t.Context(), settings.FromEnviron([]string{"SLACK_REPORT_URL=" + url}))[0]
		if check.Status != want || strings.Contains(fmt.Sprint(check), "MARKED") {
			t.Errorf("%q gives %+v, want %s and no secret", url, check, want)
		}
	}
}
