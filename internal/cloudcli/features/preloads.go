package features

import (
	"encoding/base64"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/environment"
)

const registration = "registration"

// Preloads returns the flags with which Node guards registration and the environment in a package
// that could not be patched for them. They need no file, as the disk may be full.
func Preloads(applied []bundle.Status) []string {
	var flags []string
	for _, guard := range []struct{ id, call string }{{registration, "start();"}, {environment.Feature.ID, environment.Call()}} {
		if slices.ContainsFunc(applied, func(s bundle.Status) bool { return s.ID == guard.id }) {
			continue
		}
		module, _ := code.ReadFile(guard.id + "/server.js") // it is embedded
		flags = append(flags, "--import", "data:text/javascript;base64,"+base64.StdEncoding.EncodeToString(append(module, guard.call...)))
	}
	return flags
}
