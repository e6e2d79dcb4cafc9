package flagvalue

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
)

func TestAConfigGivesWayToTheCommandLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ccusage.json")
	config := `{"defaults":{"json":true,"since":"20261201","order":"desc","pricingOverrides":{}},"commands":{"daily":{"order":"asc"}}}`
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"":                      "json=true order=asc since=20261201",
		"--order=desc":          "json=true order=desc since=20261201",
		"--csv --last=3":        "csv=true last=3 order=asc",
		"--csv=false --since=1": "csv=false json=true order=asc since=1",
	} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.Bool("json", false, "")
		flags.Bool("csv", false, "")
		for _, name := range []string{"since", "last", "order"} {
			flags.String(name, "", "")
		}
		if err := flags.Parse(strings.Fields(args)); err != nil {
			t.Fatal(err)
		}
		warnings, err := ApplyConfig(flags, "claude", "daily", path)
		var set []string
		flags.Visit(func(flag *pflag.Flag) { set = append(set, fmt.Sprint(flag.Name, "=", flag.Value)) })
		if got := strings.Join(set, " "); got != want || err != nil || len(warnings) != 1 {
			t.Errorf("%q gives %s, want %s: %v, %q", args, got, want, err, warnings)
		}
	}
}

func TestASpanHoldsBothItsDays(t *testing.T) {
	var day Day
	if err := day.Set(" 2026-3-8 "); err != nil {
		t.Fatal(err)
	}
	var zone Zone
	if err := zone.Set("America/New_York"); err != nil {
		t.Fatal(err)
	}
	if from, to, err := Span(day, day, zone.Location()); err != nil || to.Sub(from) != 23*time.Hour {
		t.Errorf("the day that the clocks go forward is from %v to %v: %v", from, to, err)
	}
}

func TestOnlyARelativePathIsMadeAbsolute(t *testing.T) {
	for text, want := range map[string]string{".": "/.", "../shop": "/../shop", "~/shop": "/~/shop", ".dotfiles": ".dotfiles", "-home-dev": "-home-dev", "": ""} {
		if got := Project(text, func(path string) string { return "/" + path }); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
