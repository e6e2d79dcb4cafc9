package bundle

import (
	"io/fs"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

// Files of a package, as a [Seam] or [Marker] names them. Any other is a slash-separated path from the package's root.
const (
	Entry      = "entry chunk" // the browser's main script, whatever its hashed name
	ServerMain = "dist-server/server/index.js"
)

// Options says what a package should look like.
type Options struct {
	Features []Feature
	Code     fs.FS // the features' folders, and whatever their modules import

	// Env holds defaults for the server's environment. They are written into
	// the package, so they must not be secret.
	Env map[string]string

	// NoFrontend leaves the entry chunk alone. Server halves and Build still apply.
	NoFrontend bool

	// Node is the program that checks the result; by default, "node" from PATH.
	Node string

	// Revision names the code of the Build functions, which Apply cannot compare by itself.
	Revision string
}

// A Feature is a change that applies in full or not at all.
type Feature struct {
	ID    string // lower-case words joined by dashes; also its folder in [Options.Code]
	Group string // for reports

	Off      string   // when not empty, why the user's settings turn it off
	Versions string   // when not empty, the range of CloudCLI versions it is safe on
	Needs    []string // features, listed earlier, without which it cannot work
	Retired  []Marker // any one of these shows that upstream now does the job

	Seams []Seam
	Env   map[string]string // added to [Options.Env] while the feature applies

	// Build changes the page. Inputs must hold everything that it depends on
	// from outside the package, so that Apply notices a change.
	Build  func(*Draft) error `json:"-"`
	Inputs []byte
}

// A Marker is exact text in one of upstream's files.
type Marker struct{ File, Text string }

// A Seam is a feature's edits to one file. They share their bound names.
type Seam struct {
	File     string
	Versions string // when not empty, other versions of CloudCLI do without this seam
	Edits    []anchor.Edit
	Wraps    []Wrap
}

// State is how a feature ended.
type State string

const (
	OK      State = "ok"
	Off     State = "off"     // by a setting
	Retired State = "retired" // upstream does it now
	Missing State = "missing" // this release has no place for it
)

// A Status is one feature's outcome.
type Status struct {
	ID     string `json:"id"`
	Group  string `json:"group"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
}

// A Report is the outcome of every feature.
type Report struct {
	Version  string   `json:"version"`
	Features []Status `json:"features"`
}

// In returns the features that ended in a state.
func (r Report) In(state State) []Status {
	var found []Status
	for _, status := range r.Features {
		if status.State == state {
			found = append(found, status)
		}
	}
	return found
}
