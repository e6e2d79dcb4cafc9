package shared

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// ClaudePaths passes each path that a server file makes of the home folder through the hook moved, of claude-dir.js.
func ClaudePaths(file string, places ...anchor.Edit) bundle.Seam {
	for i := range places {
		places[i].Before, places[i].After = `«kit».moved(`, `)`
	}
	return bundle.Seam{File: file, Edits: places}
}
