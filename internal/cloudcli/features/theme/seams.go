// Package theme links the user's stylesheet and gives the app its accent.
package theme

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/bundle/theme"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

// Feature serves the stylesheet at path, and is off while there is none.
func Feature(path string) bundle.Feature {
	f := bundle.Feature{ID: "theme", Group: "appearance"}
	switch stylesheet, err := textfile.ReadFile(path, theme.MaxSize); {
	case errors.Is(err, fs.ErrNotExist):
		f.Off = "there is no " + path
	case err != nil:
		f.Inputs, f.Build = []byte(err.Error()), func(*bundle.Draft) error { return err }
	default:
		f.Inputs, f.Build = stylesheet, func(draft *bundle.Draft) error { return build(draft, path, stylesheet) }
	}
	return f
}

func build(draft *bundle.Draft, path string, stylesheet []byte) error {
	accent, err := theme.ReadAccent(stylesheet)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var appCSS []byte
	for _, file := range draft.Stylesheets() {
		css, err := draft.Read(file)
		if err != nil {
			return err
		}
		draft.Restyle(file, accent.Recolor(css))
		appCSS = append(appCSS, css...)
	}
	script, err := draft.Read(bundle.Entry)
	if err != nil {
		return err
	}
	missing, checked := theme.MissingHooks(script, appCSS)
	draft.Detail = fmt.Sprintf("anchors: %d/%d ok", checked-len(missing), checked)
	if len(missing) > 0 {
		draft.Detail += ", MISSING " + strings.Join(missing, ", ")
	}
	draft.Page = theme.WithoutFontHosts(draft.Page)
	return draft.Link("ide-theme.css", stylesheet)
}
