// Package returnedmessages keeps each message on disk until the transcript or a composer has it.
package returnedmessages

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature lets a message that was not delivered outlast its tab and its server.
var Feature = bundle.Feature{
	ID: "returned-messages", Group: "chat",
	Needs: []string{"turns"},
	Seams: []bundle.Seam{shared.OnRequest("admit")},
}
