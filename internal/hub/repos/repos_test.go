package repos

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/agenttest"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
)

func TestWorktreesAreGroupedAndClutterIsSkipped(t *testing.T) {
	root := gittest.Dir(t)
	in := func(path string) string { return filepath.Join(root, path) }
	for _, path := range []string{"src/my app", "node_modules/dependency", ".cache/clone", "src/my app/nested"} {
		gittest.Init(t, in(path))
	}
	gittest.Add(t, in("src/my app"), in("elsewhere/fix"), "fix")

	scanner := NewScanner(t.Context(), []string{root, in("missing")})
	if !scanner.List().Scanning {
		t.Error("the first List waited for the scan")
	}
	agenttest.Eventually(t, "the scan", func() bool { return !scanner.List().Scanning })
	got := map[string][]string{}
	for _, repo := range scanner.List().Repositories {
		for _, checkout := range repo.Checkouts {
			got[repo.Root] = append(got[repo.Root], checkout.Path)
		}
	}
	if diff := cmp.Diff(map[string][]string{in("src/my app"): {in("src/my app"), in("elsewhere/fix")}}, got); diff != "" {
		t.Error(diff)
	}
}
