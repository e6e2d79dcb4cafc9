package pairing

import (
	"strings"

	"rsc.io/qr"
)

// QR draws a link for a terminal, two modules to a character. With colour it
// is black on white whatever the theme; without, it suits a dark background.
func QR(link string, colour bool) (string, error) {
	const margin = 3
	code, err := qr.Encode(link, qr.L)
	if err != nil {
		return "", err
	}
	before, after := "", "\n"
	if colour {
		before, after = "\x1b[38;5;231;48;5;16m", "\x1b[0m\n"
	}
	glyphs := map[[2]bool]string{{false, false}: "█", {false, true}: "▀", {true, false}: "▄", {true, true}: " "}
	var out strings.Builder
	for y := -margin; y < code.Size+margin; y += 2 {
		out.WriteString(before)
		for x := -margin; x < code.Size+margin; x++ {
			out.WriteString(glyphs[[2]bool{code.Black(x, y), code.Black(x, y+1)}])
		}
		out.WriteString(after)
	}
	return out.String(), nil
}
