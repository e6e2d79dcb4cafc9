package features

import (
	"io/fs"
	"regexp"
	"slices"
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
