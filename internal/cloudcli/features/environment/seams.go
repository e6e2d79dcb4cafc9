// Package environment keeps the server's own variables from every program that it starts.
package environment

import (
	"encoding/json"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

// Feature acts before upstream or any library has set a variable.
var Feature = bundle.Feature{
	ID: "environment", Group: "server",
	Seams: []bundle.Seam{{File: "dist-server/server/load-env.js", Edits: []anchor.Edit{
		{Match: `⟦⟧if (!process.env.DATABASE_PATH)`, Before: `«kit».` + Call()},
	}}},
}

// Call is the statement that turns the feature on.
func Call() string {
	names, _ := json.Marshal(settings.ServerOnly()) // strings always encode
	return "hide(" + string(names) + ");"
}
