package source_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

func TestWarningsStayFewAndKeepTheLastProblem(t *testing.T) {
	status := ledger.Status{Damaged: map[string]int64{"b": 1, "a": 2}}
	for i := range 100 {
		status.Problems = append(status.Problems, fmt.Errorf("%d", i))
	}
	src := open(t, "CLAUDE_CONFIG_DIR=~,/no/such")
	want := []string{"CLAUDE_CONFIG_DIR names /no/such, which is not a folder", "95 files or folders could not be read, besides these:",
		"95", "96", "97", "98", "99", "damaged lines skipped, which may have held calls: 3, in a and 1 more"}
	if diff := cmp.Diff(want, src.Warnings(status)); diff != "" || src.CheckFolders() != nil {
		t.Errorf("%v\n%s", src.CheckFolders(), diff)
	}
}
