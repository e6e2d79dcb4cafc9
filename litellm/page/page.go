// Package page draws a spend report as one HTML file that runs no script and
// makes no request. Start with [Page.Write].
//
// The template draws only the plain values in view.go and chart.go. The proxy's
// report fills them in proxy*.go, and a machine's own usage in local.go.
//
// The page follows the reader's light or dark setting, unless its html element
// is given data-theme="light" or "dark".
package page

import (
	_ "embed"
	"html/template"
	"io"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

// A Page is what there is to show. Any part can be absent.
type Page struct {
	GeneratedAt time.Time // defaults to Report's
	Report      *litellm.Report
	// Failure is why there is no Report. A [*litellm.OverBudgetError] is drawn with its figures.
	Failure error
	Local   *Local
	// Notes go at the foot.
	Notes []string
}

//go:embed page.html
var markup string

//go:embed page.css
var style string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(markup)) })

// Write draws p. All text in it stays text.
func (p Page) Write(w io.Writer) error {
	v := view{Style: template.CSS(style), GeneratedAt: p.GeneratedAt.UTC(), Notes: p.Notes}
	if p.Report != nil {
		if v.GeneratedAt.IsZero() {
			v.GeneratedAt = p.Report.GeneratedAt
		}
		v.Subject = p.Report.Account + " on " + p.Report.Proxy
		v.Sections = reportSections(p.Report)
	}
	if p.Failure != nil {
		v.Sections = append(v.Sections, failureSection(p.Failure))
	}
	if p.Local != nil {
		v.Sections = append(v.Sections, p.Local.section())
	}
	return pageTemplate().Execute(w, v)
}
