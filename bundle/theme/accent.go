package theme

import (
	"fmt"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
)

// An Accent is a stylesheet's --primary, in light and dark mode. The zero value is CloudCLI's own blue.
type Accent struct{ light, dark mode }

type mode struct {
	set     bool
	primary colorful.Color
	// ownText is true when the stylesheet chooses the colour of text on the accent.
	ownText bool
}

// ReadAccent finds --primary under :root and under .dark. Where only :root has
// one, dark mode takes a lighter shade of it.
func ReadAccent(stylesheet []byte) (Accent, error) {
	vars := readVariables(stylesheet)
	light, err := readMode(vars.light)
	if err != nil {
		return Accent{}, err
	}
	dark, err := readMode(vars.dark, vars.light)
	if err != nil {
		return Accent{}, err
	}
	if light.set && !dark.set {
		dark.set, dark.primary = true, light.recolor(blue400)
	}
	return Accent{light, dark}, nil
}

func readMode(scopes ...map[string]string) (m mode, err error) {
	_, m.ownText = scopes[0]["--primary-foreground"]
	value, ok := scopes[0]["--primary"]
	if !ok {
		return m, nil
	}
	if m.primary, m.set = parseColor(plain(value, scopes...)); !m.set {
		return m, fmt.Errorf(`--primary is %.40q: write a colour like "252 70%% 58%%" or "#6750e0", and end it with a semicolon`, bare(value))
	}
	return m, nil
}

// Recolor returns the app's CSS with each blue replaced by the accent's hue at
// the same relative luminance, so that every contrast stays as it was. Rules
// keep their order, which a sheet of overrides could not do.
func (a Accent) Recolor(appCSS []byte) []byte {
	if !a.light.set && !a.dark.set {
		return appCSS
	}
	out := replaceBlues(appCSS)
	out = fmt.Appendf(out, "\n:root:not(.dark){%s}", a.light.declarations())
	return fmt.Appendf(out, "\n:root.dark{%s}\n", a.dark.declarations())
}

func (m mode) declarations() string {
	var b strings.Builder
	for _, blue := range blues {
		red, green, blueness := m.recolor(blue).RGB255()
		fmt.Fprintf(&b, "%s:%d %d %d;", blue.variable(), red, green, blueness)
	}
	if m.set {
		fmt.Fprintf(&b, "--primary:%s!important;", hslTriple(m.primary))
	}
	if m.set && !m.ownText {
		fmt.Fprintf(&b, "--primary-foreground:%s;", hslTriple(textOn(m.primary)))
	}
	return b.String()
}

func (m mode) recolor(b blue) colorful.Color {
	if !m.set {
		return b.color()
	}
	_, chroma, hue := m.primary.OkLch()
	_, full, _ := blue600.color().OkLch()
	_, own, _ := b.color().OkLch()
	// A muted accent gives muted shades, and a grey one greys.
	return shade(hue, own*min(1, chroma/full), luminance(b.color()))
}

func textOn(background colorful.Color) colorful.Color {
	white, black := colorful.Color{R: 1, G: 1, B: 1}, colorful.Color{R: 0.05, G: 0.05, B: 0.07}
	if contrast(white, background) >= min(4.5, contrast(black, background)) {
		return white
	}
	return black
}
