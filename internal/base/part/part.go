// Package part is how each part of the kit tells the installer what it puts
// on disk, and tells doctor how it is.
package part

import "io/fs"

// A File is something that install writes and uninstall removes.
type File struct {
	Path string // absolute
	Data []byte
	Mode fs.FileMode
}

// Status grades a Check.
type Status string

const (
	OK   Status = "ok"
	Info Status = "info" // optional and not set up, or simply worth knowing
	Warn Status = "warn" // works, but not as the user would want
	Fail Status = "fail" // makes doctor exit 1
)

// A Check is one line of doctor's report.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"` // the command or step that fixes it
}
