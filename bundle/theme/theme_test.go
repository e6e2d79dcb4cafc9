package theme

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"
)

// palettes reads back the variables that Recolor defines for light and for dark mode.
func palettes(t *testing.T, stylesheet string) (light, dark map[string]string) {
	t.Helper()
	accent, err := ReadAccent([]byte(stylesheet))
	if err != nil {
		t.Fatal(err)
	}
	vars := readVariables(accent.Recolor(nil))
	return vars.light, vars.dark
}

func color(t *testing.T, value string) colorful.Color {
	t.Helper()
	if value = bare(value); !strings.Contains(value, "%") {
		value = "rgb(" + value + ")"
	}
	c, ok := parseColor(value)
	if !ok {
		t.Fatalf("%q is no colour", value)
	}
	return c
}

func hueGap(a, b colorful.Color) float64 {
	_, _, x := a.OkLch()
	_, _, y := b.OkLch()
	return math.Abs(math.Remainder(x-y, 360))
}

func TestEveryBlueKeepsItsLuminanceAndTakesTheHue(t *testing.T) {
	for _, primary := range []string{"0 80% 50%", "55 100% 50%", "120 100% 25%", "180 60% 40%", "250 68% 58%", "320 90% 70%", "0 0% 0%", "0 0% 100%"} {
		light, dark := palettes(t, ":root{--primary:"+primary+"}")
		for _, palette := range []map[string]string{light, dark} {
			for _, b := range blues {
				got := color(t, palette[b.variable()])
				// Only the rounding to 8 bits may show.
				if drift := contrast(got, b.color()); drift > 1.01 {
					t.Errorf("%s: %s is %s, %.3f times as bright or dim as the blue", primary, b.variable(), got.Hex(), drift)
				}
				if strings.HasPrefix(primary, "0 0%") {
					if _, chroma, _ := got.OkLch(); chroma > 0.01 {
						t.Errorf("%s: %s is %s, not grey", primary, b.variable(), got.Hex())
					}
				} else if gap := hueGap(got, color(t, primary)); gap > 10 {
					t.Errorf("%s: %s is %s, %.0f degrees off", primary, b.variable(), got.Hex(), gap)
				}
			}
			if ratio := contrast(color(t, palette["--primary"]), color(t, palette["--primary-foreground"])); ratio < 4.4 {
				t.Errorf("%s: text on the accent has a contrast of %.1f", primary, ratio)
			}
		}
	}
}

func TestDarkModeMayHaveItsOwnAccent(t *testing.T) {
	light, dark := palettes(t, `.dark { --primary: 120 60% 50%; --primary-foreground: 0 0% 20% }`)
	if light["--accent-600"] != "37 99 235" || light["--primary"] != "" {
		t.Errorf("light mode changed: %v", light)
	}
	if hueGap(color(t, dark["--accent-600"]), color(t, "120 60% 50%")) > 6 || dark["--primary-foreground"] != "" {
		t.Errorf("dark mode is %v", dark)
	}
}

func TestAccentAsPeopleWriteIt(t *testing.T) {
	want, _ := palettes(t, ":root{--primary:0 100% 50%}")
	for _, stylesheet := range []string{
		"HTML,\nbody {\n\t--primary : 0deg  100%\n50% /* red */ ;\n}",
		":root { --primary: hsl(360, 100%, 50%) !important; }",
		":root { --primary: #F00 }",
		":root { --primary: rgb(255 0 0) }",
		":root { --primary: var(--brand); --brand: #ff0000 }",
		":root { --primary: #00f } a { color red; } :root { --primary: #f00; /* --primary: #0f0; */ }",
		":root { --primary: #f00 } @media print { :root { --primary: #000 } } .card { --primary: #0f0 }",
	} {
		if got, _ := palettes(t, stylesheet); got["--primary"] != want["--primary"] {
			t.Errorf("%s gives %q", stylesheet, got["--primary"])
		}
	}
	for _, value := range []string{"red", "255 0 0", "0 120% 50%", "#ff00", "0 100% 50%\n --ring: 0", "var(--none)", "nan 1% 1%"} {
		if _, err := ReadAccent([]byte(":root{--primary:" + value + "}")); err == nil || !strings.Contains(err.Error(), "write a colour") {
			t.Errorf("%q: got %v", value, err)
		}
	}
}

func TestRecolorReplacesEachNotationInPlace(t *testing.T) {
	const app = `.a{color:rgb(37 99 235 / var(--o, 1))}.b{color:#ef4444}.c{background:#3b82f61a}.d{--from:#3b82f6 0%;--r:rgb(59 130 246)}` +
		`.bg-\[\#2563eb\]{--ring:221.2 83.2% 53.3% / .1}`
	const want = `.a{color:rgb(var(--accent-600) / var(--o, 1))}.b{color:#ef4444}.c{background:rgb(var(--accent-500) / 0.102)}` +
		`.d{--from:rgb(var(--accent-500)) 0%;--r:rgb(var(--accent-500))}.bg-\[\#2563eb\]{--ring:var(--primary) / .1}`
	accent, err := ReadAccent(Default())
	if got, _, _ := strings.Cut(string(accent.Recolor([]byte(app))), "\n"); err != nil || got != want {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
	if got := (Accent{}).Recolor([]byte(app)); string(got) != app {
		t.Errorf("without an accent: %s", got)
	}
}

func TestDefaultIsReadableAndSelfContained(t *testing.T) {
	vars := readVariables(Default())
	light, dark := palettes(t, stylesheet)
	vars.light["--primary"], vars.dark["--primary"] = light["--primary"], dark["--primary"]
	for _, mode := range []map[string]string{vars.light, vars.dark} {
		for _, text := range []string{"--foreground", "--muted-foreground", "--primary"} {
			for _, surface := range []string{"--background", "--sidebar", "--card", "--muted"} {
				if ratio := contrast(color(t, mode[text]), color(t, mode[surface])); ratio < 4.5 {
					t.Errorf("%s on %s (%s) has a contrast of %.1f", text, surface, mode[surface], ratio)
				}
			}
		}
	}
	if found := regexp.MustCompile(`@import|url\(`).FindString(stylesheet); found != "" {
		t.Errorf("the stylesheet fetches something: %s", found)
	}
}

func TestMissingHooksAreNamed(t *testing.T) {
	missing, checked := MissingHooks([]byte("md:w-80 font-serif prose-invert max-w-[54.25rem] chat-message"),
		[]byte(":root{--primary:0;--background:0}.bg-blue-600{color:rgb(37 99 235)}"))
	if want := []string{"variables (--muted:)", "sidebar (md:w-72)"}; checked != 5 || !slices.Equal(missing, want) {
		t.Errorf("got %q of %d", missing, checked)
	}
}

func FuzzReadAccent(f *testing.F) {
	f.Add(":root{--primary:var(--a);--a:1 2% 3%}@media x{.dark{--primary:#123}}")
	f.Fuzz(func(t *testing.T, stylesheet string) {
		accent, _ := ReadAccent([]byte(stylesheet))
		if css := string(accent.Recolor(nil)); strings.Contains(css, "NaN") {
			t.Error(css)
		}
	})
}
