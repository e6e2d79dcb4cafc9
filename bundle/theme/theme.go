// Package theme restyles CloudCLI from one stylesheet.
//
// Start with [Default], or a user's edited copy of it. [ReadAccent] finds its
// --primary, and [Accent.Recolor] carries that through the app's own CSS, whose
// blues are hard-coded. [MissingHooks] says whether a release still has the
// names that the stylesheet hangs on.
package theme

import (
	_ "embed"
	"regexp"
)

// MaxSize is the largest stylesheet that the kit reads, in bytes. It leaves room for embedded fonts.
const MaxSize = 4 << 20

//go:embed ide-theme.css
var stylesheet string

// Default is the stylesheet that the installer seeds.
func Default() []byte { return []byte(stylesheet) }

// WithoutFontHosts removes a page's links to Google Fonts, which hold up its first paint.
func WithoutFontHosts(page string) string {
	link := regexp.MustCompile(`[ \t]*<link\b[^>]*\bhref="https://fonts\.(?:googleapis|gstatic)\.com[/"][^>]*>\n?`)
	return link.ReplaceAllString(page, "")
}
