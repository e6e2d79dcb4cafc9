// Package loginerror shows why a login failed.
package loginerror

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature is needed because the server's error is an object, and drawing that blanks the page.
var Feature = bundle.Feature{
	ID: "login-error", Group: "appearance",
	Seams: []bundle.Seam{{File: bundle.Entry, Edits: []anchor.Edit{
		{Match: `?⟦«answer».error⟧??«answer».message??`, Before: `«answer».error?.message??`},
	}}},
}
