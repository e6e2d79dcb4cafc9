package features

import (
	"encoding/base64"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

const registration = "registration"

// server lists the features that only answer requests, and so need no seam of their own.
func server() []bundle.Feature {
	return []bundle.Feature{
		{ID: registration, Group: "server"},
		{ID: "compression", Group: "server"},
	}
}

// Preloads returns the flags with which Node guards registration in a package
// that could not be patched for it. They need no file, as the disk may be full.
func Preloads(applied []bundle.Status) []string {
	if slices.ContainsFunc(applied, func(s bundle.Status) bool { return s.ID == registration }) {
		return nil
	}
	module, _ := code.ReadFile(registration + "/server.js") // it is embedded
	return []string{"--import", "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(append(module, "start();"...))}
}
