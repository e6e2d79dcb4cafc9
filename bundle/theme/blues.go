package theme

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
)

// A blue is one step of Tailwind's palette.
type blue struct {
	step    int
	r, g, b uint8
}

var (
	blue400 = blue{400, 96, 165, 250}
	blue600 = blue{600, 37, 99, 235}
	blues   = []blue{
		{50, 239, 246, 255}, {100, 219, 234, 254}, {200, 191, 219, 254}, {300, 147, 197, 253}, blue400, {500, 59, 130, 246},
		blue600, {700, 29, 78, 216}, {800, 30, 64, 175}, {900, 30, 58, 138}, {950, 23, 37, 84},
	}
)

func (b blue) variable() string { return fmt.Sprintf("--accent-%d", b.step) }

func (b blue) color() colorful.Color {
	return colorful.Color{R: float64(b.r) / 255, G: float64(b.g) / 255, B: float64(b.b) / 255}
}

// replaceBlues goes by value, as checkboxes and focus rings are blue without a class that says so.
func replaceBlues(appCSS []byte) []byte {
	// These are blue-600 and blue-500 again, in variables such as --ring.
	pairs := []string{"221.2 83.2% 53.3%", "var(--primary)", "217.2 91.2% 59.8%", "var(--primary)"}
	byHex := map[string]string{}
	for _, b := range blues {
		channels := "var(" + b.variable() + ")"
		byHex[b.color().Hex()] = channels
		pairs = append(pairs, fmt.Sprintf("rgb(%d %d %d ", b.r, b.g, b.b), "rgb("+channels+" ",
			fmt.Sprintf("rgb(%d %d %d)", b.r, b.g, b.b), "rgb("+channels+")")
	}
	css := strings.NewReplacer(pairs...).Replace(string(appCSS))

	// A trailing backslash marks a colour inside a class name, such as .bg-\[\#2563eb\].
	return []byte(regexp.MustCompile(`#[0-9a-f]{6}(?:[0-9a-f]{2})?\b\\?`).ReplaceAllStringFunc(css, func(hex string) string {
		channels, ok := byHex[hex[:len("#rrggbb")]]
		if !ok || strings.HasSuffix(hex, `\`) {
			return hex
		}
		if alpha, err := strconv.ParseUint(hex[len("#rrggbb"):], 16, 8); err == nil {
			return fmt.Sprintf("rgb(%s / %.3f)", channels, float64(alpha)/255)
		}
		return "rgb(" + channels + ")"
	}))
}
