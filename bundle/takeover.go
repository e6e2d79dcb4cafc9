package bundle

import (
	"bytes"
	"os"
	"regexp"

	"github.com/google/renameio/v2"
)

// The shell launcher that the kit replaces edits index.html in place, and keeps no original of it.
var (
	shellCopy = regexp.MustCompile(`/assets/ide-[0-9a-f]+\.js`)
	shellTag  = `(?:<link[^>]*["'/]ide-[\w-]+\.css[^>]*>|<script[^>]*["'/]ide-recent\.js[^>]*>\s*</script>)`
	shellTags = regexp.MustCompile(`(?m)^[ \t]*` + shellTag + `[ \t]*\n|` + shellTag)

	// The spend report is among these, and anyone could read it there.
	shellFiles = []string{assetsDir + "/ide-*.js", "dist/ide-*.js", "dist/cost.*"}
)

func (p *Package) withoutShellTags(page []byte) []byte {
	page = shellTags.ReplaceAll(page, nil)
	if shellCopy.Match(page) {
		page = shellCopy.ReplaceAllLiteral(page, []byte(p.largest(assetsDir + "/index-*.js")[len("dist"):]))
	}
	return page
}

// largest picks the entry chunk out from the small lazy chunks that are also called index.
func (p *Package) largest(pattern string) string {
	found, most := pattern, int64(0)
	for _, file := range p.glob(pattern) {
		if info, err := os.Stat(p.path(file)); err == nil && info.Size() > most {
			found, most = file, info.Size()
		}
	}
	return found
}

// takeOver undoes the shell launcher's work. It has to finish before the work
// folder exists, since from then on an unmarked file counts as upstream's.
func (o *originals) takeOver() error {
	if o.foreign {
		if err := o.putBackAllBut(nil); err != nil {
			return err
		}
		path := o.pkg.path(pageFile)
		if onDisk, err := os.ReadFile(path); err != nil || !bytes.Equal(onDisk, o.files[pageFile]) {
			if err := renameio.WriteFile(path, o.files[pageFile], 0o644); err != nil {
				return err
			}
		}
		o.foreign = false
	}
	return o.pkg.removeAllBut(nil, shellFiles...)
}
