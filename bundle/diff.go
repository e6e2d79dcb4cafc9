package bundle

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

// WriteDiff shows how the plan differs from upstream: an excerpt around each
// edit, the files added, and the changes to the page.
func (p *Plan) WriteDiff(w io.Writer) error {
	var diff strings.Builder
	for _, file := range slices.Sorted(maps.Keys(p.splices)) {
		src, err := p.originals.read(file)
		if err != nil {
			return err
		}
		for _, s := range p.splices[file] {
			out, err := anchor.Apply(src, []anchor.Splice{s})
			if err != nil {
				return err
			}
			fmt.Fprintf(&diff, "@@ %s: %s, byte %d\n- %s\n+ %s\n", s.Patch, file, s.Start,
				anchor.Excerpt(src, s.Start, s.End), anchor.Excerpt(out, s.Start, s.End+len(out)-len(src)))
		}
	}
	for _, out := range p.outputs {
		switch {
		case out.original == nil:
			fmt.Fprintf(&diff, "new %s (%d bytes)\n", out.file, len(out.data))
		case out.file == pageFile:
			diff.WriteString(udiff.Unified(pageFile+origSuffix, pageFile, string(out.original), string(out.data)))
		}
	}
	_, err := io.WriteString(w, diff.String())
	return err
}
