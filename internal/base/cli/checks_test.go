package cli

import (
	"errors"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
)

func TestChecksLineUpAndStayText(t *testing.T) {
	checks := []part.Check{
		{Name: "node", Status: part.OK, Detail: "v20"},
		{Name: "options", Status: part.Fail, Detail: "bad\x1b[2J\nline 2", Fix: "edit it"},
	}
	var out strings.Builder
	err := ReportChecks(&out, checks, false)
	want := "ok    node     v20\n" +
		"fail  options  bad\uFFFD[2J\n" +
		"               line 2\n" +
		"               -> edit it\n"
	if out.String() != want || !errors.Is(err, ErrReported) {
		t.Errorf("got %v and\n%s", err, &out)
	}
	if err := ReportChecks(&out, checks[:1], true); err != nil {
		t.Errorf("with no failed check: %v", err)
	}
}
