package theme

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
)

// parseColor reads the app's own form, "252 70% 58%", and what people paste in its place: hsl(), rgb() and hex.
func parseColor(value string) (colorful.Color, bool) {
	value = strings.ToLower(value)
	if strings.HasPrefix(value, "#") {
		color, err := colorful.Hex(value)
		return color, err == nil && (len(value) == len("#rgb") || len(value) == len("#rrggbb"))
	}
	words := strings.Fields(strings.NewReplacer("hsl(", "", "rgb(", "", ")", "", ",", " ", "deg", "").Replace(value))
	if len(words) != 3 {
		return colorful.Color{}, false
	}
	isRGB := strings.HasPrefix(value, "rgb(")
	var n [3]float64
	for i, word := range words {
		// The percent signs tell a hue, saturation and lightness from a bare red, green and blue.
		number, percent := strings.CutSuffix(word, "%")
		var err error
		if n[i], err = strconv.ParseFloat(number, 64); err != nil || percent != (i > 0 && !isRGB) || !(n[i] >= 0 && n[i] <= 360) {
			return colorful.Color{}, false
		}
	}
	if isRGB {
		return colorful.Color{R: n[0] / 255, G: n[1] / 255, B: n[2] / 255}, max(n[0], n[1], n[2]) <= 255
	}
	return colorful.Hsl(math.Mod(n[0], 360), n[1]/100, n[2]/100).Clamped(), max(n[1], n[2]) <= 100
}

func hslTriple(c colorful.Color) string {
	h, s, l := c.Hsl()
	return fmt.Sprintf("%.1f %.1f%% %.1f%%", h, s*100, l*100)
}

// luminance is WCAG's relative luminance.
func luminance(c colorful.Color) float64 {
	r, g, b := c.LinearRgb()
	return 0.2126*r + 0.7152*g + 0.0722*b
}

func contrast(a, b colorful.Color) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x, y) / min(x, y)
}

// shade is the colour of an OKLCH hue that has a given luminance, and as much of chroma as sRGB can show there.
// Clamping would shift the luminance, so it is the chroma that gives way.
func shade(hue, chroma, target float64) colorful.Color {
	for ; ; chroma *= 0.95 {
		var c colorful.Color
		for low, high := 0.0, 1.0; high-low > 1e-5; {
			middle := (low + high) / 2
			if c = colorful.OkLch(middle, chroma, hue); luminance(c) < target {
				low = middle
			} else {
				high = middle
			}
		}
		if c.IsValid() || chroma < 1e-3 {
			return c.Clamped()
		}
	}
}
