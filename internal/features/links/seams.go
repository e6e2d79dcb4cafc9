// Package links makes the paths in a chat open in the editor, inside the project or outside it.
package links

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/features/shared"
)

const fileLinkClass = "cursor-pointer text-blue-600 hover:underline"

// Feature is the links, the reads behind them, and an editor that respects how a read ended.
var Feature = bundle.Feature{
	ID:    "links",
	Group: "projects",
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
		{File: bundle.Entry, Edits: editorEdits},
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

var editorEdits = []anchor.Edit{
	// The read, and the effect that makes it.
	{Near: "Error loading file:", Match: `if(«file».diffInfo&&«_»!==void 0`},
	{Near: "Error loading file:", Match: `await ⟦«_».readFile(«_»,«_»)⟧`, Before: `«kit».watchRead(`, After: `,«file»)`},
	{Near: "Error loading file:", Match: `},[⟦⟧«file».diffInfo,«file».name,`, After: `«kit».readAttempt(0,«file»),`},
	{Near: "Error loading preview:", Match: `},[⟦⟧«previewed».path,«previewed».name,`, After: `«kit».readAttempt(0,«previewed»),`},
	{Near: "Error saving file:", Match: `await «_».saveFile(«_»,«_»,«text»)`, Before: `«kit».noteSave(`, After: `,«file»,«text»)`},

	// The editor's state, and what it draws from it.
	{
		Match:  `handleDownload:«_»}=⟦«_»({file:«shown»,projectPath:«_»})⟧`,
		Before: `«kit».editorState(`, After: `,«shown»)`,
	},
	{
		Match:  `⟦title:«t»("binaryFile.title",«…»),message:«t»(«…»)⟧`,
		Before: `...«kit».notice({`, After: `},«shown»,«jsx».jsx)`,
	},
	{Near: "footer.characters", Match: `«t»("footer.shortcuts")`, Before: `«kit».shortcutsHint(`, After: `,«shown»)`},
	{Near: "footer.characters", Match: `showLineNumbers:«_»,extensions:«_»⟦⟧}`, After: `,kitProps:«kit».editorProps({},«shown»)`},
	{Match: `showLineNumbers:«_»,extensions:«extensions»⟦⟧}){`, After: `,kitProps`},
	{Match: `onChange:«_»,⟦⟧extensions:«extensions»,theme:«_»?«_»:void 0,height:"100%",style:{fontSize:` + "`", After: `...kitProps,`},

	// Its header.
	{Match: `({file:«headed»,isSidebar:«_»,isFullscreen:«_»,isMarkdownFile:«…»,onSave:«save»,«…»}){`},
	{
		Match:  `.download,children:«…»}),⟦«jsx».jsx("button",{type:"button",onClick:«save»,disabled:«…»})⟧`,
		Before: `«kit».saveButton(`, After: `,«headed»,«jsx».jsx)`,
	},
}
