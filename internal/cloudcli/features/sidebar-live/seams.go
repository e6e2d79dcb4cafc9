// Package sidebarlive keeps the Conversations tab current. Upstream loads it only when it is opened.
package sidebarlive

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature follows the list of projects, which upstream does update whenever a session changes.
var Feature = bundle.Feature{
	ID: "sidebar-live", Group: "appearance",
	Seams: []bundle.Seam{{File: bundle.Entry, Edits: []anchor.Edit{
		{Near: load, Match: `.useEffect(()=>{«_»(new Set)},[«projects»])`},
		{Near: load, Match: `await «api».recentConversations(`},
		{Near: load, Match: `return;«setList»(«_»=>{«…»}),«setTotal»(Number(`},
		{
			Near:  load,
			Match: `«react».useEffect(()=>{«tab»!=="conversations"||«…»},[«…»])⟦⟧`,
			After: `,«react».useEffect(()=>{«kit».follow(«tab»,«api»,«setList»,«setTotal»)},[«projects»])`,
		},
	}}},
}

const load = "Failed to load recent conversations"
