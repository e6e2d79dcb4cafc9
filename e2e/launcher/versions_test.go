package launcher

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestEveryFeatureAppliesWhateverTheBundlesNames(t *testing.T) {
	home, model := newHome(t)
	if reasons := notOK(t, home); len(reasons) > 0 {
		t.Errorf("as shipped: %v", reasons)
	}

	// esbuild hands out names by how often each letter occurs in the code, so the padding changes them all.
	entry := entryChunk(t, home)
	padding := "\nglobalThis." + strings.Repeat("$$$__Q", 1_000_000) + "=0;"
	renamed := api.Transform(home.Read(t, entry)+padding, api.TransformOptions{
		MinifyIdentifiers: true, MinifyWhitespace: true, Format: api.FormatESModule, Charset: api.CharsetUTF8,
	})
	code := strings.Replace(string(renamed.Code), padding[1:], "", 1)
	if len(renamed.Errors) > 0 || strings.Count(code, "($,") < 1000 || len(code) > 4<<20 {
		t.Fatalf("the bundle was not renamed: %v", renamed.Errors)
	}
	home.Write(t, entry, code)
	if reasons := notOK(t, home); len(reasons) > 0 {
		t.Fatalf("renamed: %v", reasons)
	}
	converse(t, home.Launch(t), model)
}

func TestOlderReleasesWorkWithoutWhatIsMissing(t *testing.T) {
	for _, version := range []string{"1.37.2", "1.37.0", "1.36.3"} {
		t.Run(version, func(t *testing.T) {
			home, model := newHome(t)
			home.AddCloudCLIVersion(t, version)
			reasons := notOK(t, home)
			t.Log("missing:", slices.Sorted(maps.Keys(reasons)))
			for id, reason := range reasons {
				if reason == "" {
					t.Errorf("%s does not say why", id)
				}
				if version == "1.37.2" {
					t.Errorf("%s: %s", id, reason)
				}
			}
			converse(t, home.Launch(t), model)
		})
	}
}

func TestAReleaseNeverSeenLosesOnlyWhatHasMoved(t *testing.T) {
	home, model := newHome(t)
	patchOnly(t, home)
	home.AddCloudCLI(t)
	rewrite := func(file, old, replacement string) {
		home.Write(t, file, strings.ReplaceAll(home.Read(t, file), old, replacement))
	}
	rewrite(filepath.Join(home.Package(), "package.json"), `"1.37.3"`, `"9.0.0-rc.1"`)
	rewrite(entryChunk(t, home), `useState("projects")`, `useState(()=>"projects")`)
	rewrite(filepath.Join(home.Package(), "dist-server/server/modules/providers/list/claude/claude-sessions.provider.js"),
		"const PROVIDER =", "const BOUNDARY = 'compact_boundary';\nconst PROVIDER =")

	server := home.Launch(t)
	for _, want := range []string{"CloudCLI 9.0.0-rc.1", "sidebar-default: missing: ", "matches 0 places", "compaction: retired: "} {
		if !strings.Contains(server.Output(), want) {
			t.Errorf("the report lacks %q:\n%s", want, server.Output())
		}
	}
	if reasons := notOK(t, home); len(reasons) != 2 || !strings.Contains(reasons["sidebar-default"], `useState(()=>"projects")`) {
		t.Errorf("got %v", reasons)
	}
	converse(t, server, model)
}
