package shared

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

// SignedInRoutes calls the server hook route(app, authenticate), once request bodies are parsed.
var SignedInRoutes = bundle.Seam{File: bundle.ServerMain, Edits: []anchor.Edit{{
	Match: `«app».use('/api/commands', «authenticate», «_»);`,
	After: ` «kit».route(«app», «authenticate»);`,
}}}

// Database calls the server hook connect({sessionsDb, getConnection}).
var Database = bundle.Seam{File: SessionsDB, Edits: []anchor.Edit{
	{Match: `import { getConnection } from`},
	{Match: `export const sessionsDb = {«…»};`, After: ` «kit».connect({ sessionsDb, getConnection });`},
}}
