package features

import "github.com/cloudcli-kit/cloudcli-kit/bundle"

// server lists the features that are only Express middleware, and so need no seam of their own.
func server() []bundle.Feature {
	return []bundle.Feature{
		{ID: "registration", Group: "server"},
		{ID: "compression", Group: "server"},
	}
}
