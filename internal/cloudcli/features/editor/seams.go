// Package editor makes the file editor save only what it read, and lose nothing unasked.
package editor

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// Feature has no server half, so it guards every page, whichever server answers.
var Feature = bundle.Feature{
	ID: "editor", Group: "projects",
	Seams: []bundle.Seam{opening, reading, drawing},
}

var opening = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	{Near: "handleResizeStart:", Match: `⟦«show»⟧({name:«_»,path:«_»,projectId:`, Before: `«kit».around("open",`, After: `)`},
	{Near: "handleResizeStart:", Match: `=>{⟦⟧«show»(null),`, After: `if(!«kit».mayClose(!0))return;`},
}}

var reading = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	// Upstream reads again whenever diffInfo is another object, unless that brings its own text.
	{Near: "Error loading file:", Match: `if(«file».diffInfo&&«_»!==void 0`},
	{Near: "Error loading file:", Match: `},[«file».diffInfo,`},
	{Near: "Error loading file:", Match: `await ⟦«api».readFile⟧(`, Before: `«kit».around("read",`, After: `,()=>({api:«api»}))`},
	{Near: "Error saving file:", Match: `await ⟦«api».saveFile⟧(`, Before: `«kit».around("save",`, After: `,()=>({api:«api»}))`},
	{Match: `readFileBlob:(«_»,«_»`},
	{Near: "Error loading preview:", Match: `},[⟦⟧«previewed».path,«previewed».name,`, After: `«previewed»,`},
}}

var drawing = bundle.Seam{File: bundle.Entry, Edits: []anchor.Edit{
	{Match: `({file:«shown»,onClose:«_»,projectPath:«_»,isSidebar:«…»}){⟦⟧`, After: `«shown»=«kit».shown(«shown»);`},
	{Match: `handleDownload:«_»}=⟦«_»⟧({file:«shown»,`, Before: `«kit».around("state",`, After: `)`},
	{Match: `⟦title:«t»("binaryFile.title",«…»),message:«t»(«…»)⟧`, Before: `...«kit».notice({`, After: `},«jsx».jsx)`},
	{Near: "footer.characters", Match: `«t»("footer.shortcuts")`, Before: `«kit».shortcutsHint(`, After: `)`},
	{Near: "footer.characters", Match: `showLineNumbers:«_»,extensions:«_»⟦⟧}`, After: `,kitProps:«kit».editorProps({})`},
	{Match: `showLineNumbers:«_»,extensions:«extensions»⟦⟧}){`, After: `,kitProps`},
	{Match: `onChange:«_»,⟦⟧extensions:«extensions»,theme:«_»?«_»:void 0,height:"100%",style:{fontSize:` + "`", After: `...kitProps,`},

	// Its header.
	{Match: `({file:«_»,isSidebar:«_»,isFullscreen:«_»,isMarkdownFile:«…»,onSave:«save»,«…»}){`},
	{
		Match:  `.download,children:«…»}),⟦«jsx».jsx("button",{type:"button",onClick:«save»,disabled:«…»})⟧`,
		Before: `«kit».saveButton(`, After: `,«jsx».jsx)`,
	},
}}
