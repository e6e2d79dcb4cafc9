// Package uploads keeps an upload in the Files tab from replacing a file.
package uploads

import (
	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/shared"
)

// Feature refuses the whole upload, before its first file is stored.
var Feature = bundle.Feature{
	ID: "uploads", Group: "projects",
	Seams: []bundle.Seam{{File: shared.Modules + "file-tree/file-tree.service.js", Edits: []anchor.Edit{
		{Match: `async storeUploadedFiles(«upload») {`},
		{Match: `path.join(«folder», fileName)`},
		{Match: `⟦⟧const uploadedFiles = [];`, Before: `«kit».refuseToReplace(«upload», «folder», AppError); `},
	}}},
}
