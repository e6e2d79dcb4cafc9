package features

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// A seam that calls a hook which does not exist passes the syntax check, and throws inside upstream's code.
func TestEveryHookThatASeamCallsExists(t *testing.T) {
	options, err := Options(settings.FromEnviron([]string{"HOME=" + t.TempDir()}), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	call := regexp.MustCompile(`«kit»\.(?:around\(["'])?(\w+)`)
	checked := 0
	for _, feature := range options.Features {
		for _, seam := range feature.Seams {
			var hooks []string
			for _, edit := range seam.Edits {
				for _, m := range call.FindAllStringSubmatch(edit.Before+edit.Replace+edit.After, -1) {
					hooks = append(hooks, m[1])
				}
			}
			for _, wrap := range seam.Wraps {
				hooks = append(hooks, wrap.Hook)
			}
			module := feature.ID + "/server.js"
			if seam.File == bundle.Entry {
				module = feature.ID + "/browser.js"
			}
			src, _ := fs.ReadFile(code, module)
			for _, hook := range slices.Compact(hooks) {
				checked++
				if !regexp.MustCompile(`export ((async )?function|const|\{[^}]*)\s+` + hook + `\b`).Match(src) {
					t.Errorf("%s does not export %s", module, hook)
				}
			}
		}
	}
	if checked < 30 {
		t.Errorf("only %d hooks were found", checked)
	}
}

func TestEachSwitchTurnsOffItsOwnFeatures(t *testing.T) {
	for key, want := range map[string][]string{"CLOUDCLI_FRONTEND": {"stream", "worktrees"}, "CLOUDCLI_COST": {"cost-refresh"}} {
		var off []string
		for _, feature := range list(&choices{Settings: settings.FromEnviron([]string{"HOME=" + t.TempDir(), key + "=0"})}) {
			if strings.HasPrefix(feature.Off, key) {
				off = append(off, feature.ID)
			}
		}
		if !slices.Equal(off, want) {
			t.Errorf("%s=0 turns off %q", key, off)
		}
	}
}

func TestTheManualGivesTheOrderOfFeaturesThatWrapOneFunction(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/writing-a-feature.md")
	if err != nil {
		t.Fatal(err)
	}
	wrappers := map[string][]string{}
	for _, feature := range slices.Backward(list(&choices{Settings: settings.FromEnviron([]string{"HOME=" + t.TempDir()})})) {
		for _, seam := range feature.Seams {
			for _, wrap := range seam.Wraps {
				wrappers[wrap.Function] = append(wrappers[wrap.Function], feature.ID)
			}
		}
	}
	for function, ids := range wrappers {
		row := fmt.Sprintf("| `%s` | `%s` |", function, strings.Join(ids, "`, `"))
		if len(ids) > 1 && !strings.Contains(string(manual), row) {
			t.Errorf("the manual lacks the row: %s", row)
		}
	}
}

// tsc checks nothing of a value whose type is any. upstream.d.ts has the types to use.
func TestNoModuleGivesAValueTheTypeAny(t *testing.T) {
	modules, _ := fs.Glob(code, "*/*.js")
	if len(modules) < 50 {
		t.Fatalf("only %d modules were found", len(modules))
	}
	loose := regexp.MustCompile(`(?m)@\w+ \{.*\bany(\[\])?[}>,)|].*$`)
	for _, module := range modules {
		src, _ := fs.ReadFile(code, module)
		for _, line := range loose.FindAll(src, -1) {
			t.Errorf("%s: %s", module, line)
		}
	}
}
