// Package version names the build that is running.
package version

import "runtime/debug"

// stamped is set at link time by install.sh and make.
var stamped string

// String is the release tag or commit of this build, or "devel".
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
