// Package links makes the paths in a chat open in the editor, inside the project or outside it.
package links

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

const fileLinkClass = "cursor-pointer text-blue-600 hover:underline"

// Feature is the links and the reads behind them.
var Feature = bundle.Feature{
	ID:    "links",
	Group: "projects",
	Needs: []string{"editor"},
	Seams: []bundle.Seam{
		{
			File:  shared.Modules + "file-tree/file-tree.service.js",
			Wraps: []bundle.Wrap{{Function: "createFileTreeService", Hook: "fileService", Uses: []string{"AppError"}}},
		},
		{
			File: shared.Modules + "file-tree/file-tree.routes.js",
			Wraps: []bundle.Wrap{{
				Function: "createFileTreeRouter", Hook: "fileRouter",
				Uses: []string{"createRouteHandler", "readRequiredString"},
			}},
		},
		{File: bundle.Entry, Edits: chatEdits},
	},
}

var chatEdits = []anchor.Edit{
	{Near: fileLinkClass, Match: `rehypePlugins:⟦«_»⟧`, Before: `«kit».markdownPlugins(`, After: `)`},
	{
		Near:   fileLinkClass,
		Match:  `.preventDefault(),«_»(⟦«_»(«target»)⟧)},children:`,
		Before: `«kit».clickedPath(`, After: `,«target»)`,
	},
	{Match: "readFile:(«_»,«_»)=>«get»("},
	{Match: `=«_»({selectedProject:«project»,isMobile:«_»}),«guess»=«_»(«project»,«open»)`},
	{
		Near:    "handleResizeStart:",
		Match:   `«path»=>{⟦«guess»⟧(«path»)}`,
		Replace: `«kit».around("openPath",«guess»,()=>({project:«project»,open:«open»,get:«get»}))`,
	},
}
