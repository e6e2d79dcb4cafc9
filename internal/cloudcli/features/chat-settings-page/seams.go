// Package chatsettingspage has every tab show the chat's own settings, and tell the server when the user changes one.
package chatsettingspage

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature is apart from the server's so that it never idles: the mode menu would then show one mode while another runs.
var Feature = bundle.Feature{
	ID: "chat-settings-page", Group: "chat",
	Needs: []string{"rows"},
	Seams: []bundle.Seam{
		{File: bundle.Entry, Edits: []anchor.Edit{
			{
				Match:  "=>{«setMode»(«mode»),⟦⟧localStorage.setItem(`permissionMode-last-${",
				Before: `«kit».choseMode(«mode»),`,
			},
			{Near: "permissionMode-last-", Match: `+1)%«modes».length;⟦⟧«_»(«modes»[`, After: `«kit».stepsNext(),`},
			{
				Match: `.current=«_»,!«_»){«setSelection»(null);return}⟦⟧`,
				Near:  "Error loading the session model",
				After: `«kit».connect({setMode:«setMode»,setSelection:«setSelection»});`,
			},
		}},
		{File: bundle.Entry, Edits: []anchor.Edit{
			shared.ComposerProps(`sendMessage:«send»,`),
			shared.ComposerReact,
			{Near: "Queued file upload failed:", Match: `=«options»(«_»),«_»=«_»;let`},
			{
				Match: `⟦⟧return{input:«_»,setInput:«_»,`,
				Before: `«react».useEffect(()=>{«kit».onComposer({sessionId:«selected»?.id||«current»,send:«send»,options:«options»});` +
					`return()=>«kit».onComposer()});«react».useEffect(()=>{«kit».refreshTools()},[]);`,
			},
		}},
		{File: bundle.Entry, Edits: []anchor.Edit{
			{
				Match:  `,{providerAuthStatus:«_»,onProviderLogin:«_»,claudePermissions:«claude»,onClaudePermissionsChange:⟦«_»⟧`,
				Before: `«kit».toolsSetter(`, After: `,«claude»,"claude")`,
			},
			{
				Match:  `,{providerAuthStatus:«_»,onProviderLogin:«…»,cursorPermissions:«cursor»,onCursorPermissionsChange:⟦«_»⟧`,
				Before: `«kit».toolsSetter(`, After: `,«cursor»,"cursor")`,
			},
		}},
		// Earlier releases keep the lists in each browser.
		{File: bundle.Entry, Versions: ">=1.37.3", Edits: []anchor.Edit{{
			Near:  "Failed to load user preferences",
			Match: `delete «unsaved»[«_»];«cache»={...«_»,...«_»},«store»(),«…»,«notify»()}`,
			After: `«kit».connect({takePreferences(fresh){«cache»={...«cache»,...fresh,...«unsaved»};«store»();«notify»()}});`,
		}}},
		shared.OnSend("onSend"),
		shared.OnFrame("onFrame"),
	},
}
