// Package worktrees shows each repository as one project, whatever its number of checkouts.
package worktrees

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature joins the rows on the server, and points the main pane at one checkout in the browser.
var Feature = bundle.Feature{
	ID:    "worktrees",
	Group: "projects",
	Seams: []bundle.Seam{
		{File: shared.Modules + "database/repositories/projects.db.js", Edits: []anchor.Edit{
			{Match: `getProjectPathById(«_») {`},
			{Match: `export const projectsDb = ⟦{«…»}⟧;`, Before: `«kit».projectStore(`, After: `)`},
		}},
		{File: shared.Modules + "projects/services/projects-with-sessions-fetch.service.js", Wraps: []bundle.Wrap{
			{Function: "getProjectsWithSessions", Hook: "listProjects", Uses: sessionReaders},
			{Function: "getProjectSessionsPage", Hook: "listSessions", Uses: sessionReaders},
		}},
		{File: shared.ChatSocket, Edits: []anchor.Edit{
			{Match: `connectedClients.add(⟦«_»⟧)`, Before: `«kit».listener(`, After: `)`},
		}},
		{File: shared.Modules + "providers/provider.routes.js", Edits: []anchor.Edit{
			{Match: `sessionsService.listRecentSessions(«…»)`, Before: `await «kit».recentSessions(`, After: `)`},
			{Match: `sessionsService.getSessionDetailsById(«…»)`, Before: `await «kit».sessionDetails(`, After: `)`},
		}},
		{File: shared.Modules + "providers/services/session-conversations-search.service.js", Wraps: []bundle.Wrap{
			{Function: "findSessionTitleResults", Hook: "searchResults"},
			{Function: "buildProjectBuckets", Hook: "searchResults"},
		}},
		{File: bundle.Entry, Edits: browserEdits},
	},
}

var sessionReaders = []string{"sessionsDb", "normalizeSessionPagination", "mapSessionRowToSummary"}

var browserEdits = []anchor.Edit{
	{Match: `sessionCount:«_»(«_»).length})},[«_»]),«_»=«React».useCallback(`},
	{
		Match:   `⟦«api».deleteProject⟧(«_».projectId,`,
		Replace: `«kit».around("removeRow",«api».deleteProject)`,
	},
	{
		Match:  `⟦«asked».sessionCount>0&&«jsx».jsx("p",«…»)⟧`,
		Before: `«kit».removalNote(`, After: `,«asked».project,«React»,«api»)`,
	},
	{
		Match:  `⟦«jsx».jsx(«_»,{selectedProject:«_»,selectedSession:«_»,activeTab:«_»,setActiveTab:«_»,ws:«…»})⟧`,
		Before: `«kit».mainPane(`, After: `,«React»,«api»)`,
	},
	{
		Near:  "providerSelection.readyPrompt.claude",
		Match: `⟦⟧«jsx».jsx("p",{className:«…»,children:{claude:`,
		After: `«kit».picker(null,«React»),`,
	},

	// "Load more" goes ahead only if React has run its state updater at once, and otherwise says
	// "Loading" for good. The guard is not needed: the button is disabled during a load.
	{Near: "Failed to load more sessions:", Match: `let «_»=⟦!1⟧;if(«_»(«_»=>{if(«_».has(`, Replace: `!0`},

	// The project that the composer keeps its draft under.
	{Match: `.useRef(«_»),«_»=⟦«_»?.projectId⟧,«_»=«_»?.id||«_»||null,`, Before: `«kit».draftOwner(`, After: `)`},

	// The command palette's files, commits, branches and git actions. Its sessions stay the row's.
	{
		In:    `({selectedProject:«_»,onStartNewChat:«_»,onOpenSettings:«_»,onShowTab:«_»}){⟦«…»⟧}`,
		Match: `⟦«files»(«id»,«a…»),«b»=«commits»(«id»,«c…»),«d»=«branches»(«id»,«e…»),«f»=«actions»(«id»)⟧,«_»=«React».useMemo(`,
		Replace: `«files»(«kit».shownProjectId(«id»),«a»),«b»=«commits»(«kit».shownProjectId(«id»),«c»),` +
			`«d»=«branches»(«kit».shownProjectId(«id»),«e»),«f»=«actions»(«kit».shownProjectId(«id»))`,
	},

	// Badges: on a phone, on a desktop, and in the Conversations tab.
	{Match: `({project:«_»,session:«session»,selectedSession:«_»,isProcessing:«…»}){`},
	{
		Match: `children:«_».sessionName}),⟦⟧«_»?«jsx».jsx("span",{className:"ml-auto flex-shrink-0",`,
		After: `«kit».badge(null,«session»,«React»),`,
	},
	{
		Match: `children:«_».sessionName}),⟦⟧«_»?«jsx».jsx("span",{className:«_»(`,
		After: `«kit».badge(null,«session»,«React»),`,
	},
	{
		Match: `leading-4",children:«conversation».sessionTitle}),«jsx».jsxs("span",{className:«…»,` +
			`children:[«jsx».jsx("span",{className:"truncate",children:«conversation».projectDisplayName}),⟦⟧`,
		After: `«kit».badge(null,«conversation»,«React»),`,
	},
}
