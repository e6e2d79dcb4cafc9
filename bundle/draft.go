package bundle

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// looseSheets is where a Build function's stylesheets go: outside assets/, which the service worker never refreshes.
const looseSheets = "dist/ide-*.css"

var stylesheetTag = regexp.MustCompile(`<link rel="stylesheet"[^>]* href="(/assets/[^"/]+\.css)"`)

// A Draft is what a feature's Build function reads and changes.
type Draft struct {
	// Page is index.html, as earlier features left it.
	Page string
	// Detail goes into the feature's [Status].
	Detail string

	originals *originals
	added     []output // the page names these already
	sheets    []output // these are linked last
}

// Read returns [Entry], or any file of the package, as upstream shipped it. The caller must not change it.
func (d *Draft) Read(file string) ([]byte, error) { return d.originals.read(file) }

// Stylesheets lists the files of the app's own CSS that the page links.
func (d *Draft) Stylesheets() []string {
	var files []string
	for _, tag := range stylesheetTag.FindAllSubmatch(d.originals.files[pageFile], -1) {
		files = append(files, "dist"+string(tag[1]))
	}
	return files
}

// Restyle serves css in place of one of [Draft.Stylesheets], so that it keeps that one's place in the cascade.
func (d *Draft) Restyle(file string, css []byte) {
	restyled := hashedCopy(css, ".css")
	d.added = append(d.added, restyled)
	d.Page = strings.Replace(d.Page, url(file), url(restyled.file), 1)
}

// Link serves css under name, which must fit "ide-*.css", and links it with
// its hash after the app's and the features' own styles.
func (d *Draft) Link(name string, css []byte) error {
	if fits, _ := path.Match(looseSheets, "dist/"+name); !fits {
		return fmt.Errorf("stylesheet %q is not named like %s", name, path.Base(looseSheets))
	}
	d.sheets = append(d.sheets, output{file: "dist/" + name, data: css})
	return nil
}
