package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// A choice is a flag that takes one of some words, in any case.
type choice struct {
	value   string
	allowed []string
}

// choiceFlag makes the first word the default.
func choiceFlag(flags *pflag.FlagSet, name, short, help string, allowed ...string) *string {
	c := &choice{allowed[0], allowed}
	flags.VarP(c, name, short, help+": "+strings.Join(allowed, ", "))
	return &c.value
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "word" }

func (c *choice) Set(text string) error {
	word := strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(c.allowed, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = word
	return nil
}

// A date is a flag that takes a day of the calendar.
type date struct{ day time.Time }

func (d *date) String() string { return "" }
func (d *date) Type() string   { return "date" }

func (d *date) Set(text string) (err error) {
	for _, format := range []string{"20060102", "2006-1-2"} {
		if d.day, err = time.Parse(format, strings.TrimSpace(text)); err == nil {
			return nil
		}
	}
	return fmt.Errorf("write a day as YYYY-MM-DD or YYYYMMDD")
}

// start is the first moment of the day, or of one some days later. It is zero if the flag was not given.
func (d *date) start(later int, zone *time.Location) time.Time {
	if d.day.IsZero() {
		return time.Time{}
	}
	return usage.StartOfDay(d.day.Year(), d.day.Month(), d.day.Day()+later, zone)
}

// A zone is a flag that takes a time zone.
type zone struct{ location *time.Location }

func zoneFlag(flags *pflag.FlagSet) *zone {
	z := &zone{time.Local}
	flags.VarP(z, "timezone", "z", "the time zone of days, such as UTC or Europe/Berlin (default: the system's)")
	return z
}

func (z *zone) String() string { return "" }
func (z *zone) Type() string   { return "zone" }

func (z *zone) Set(text string) (err error) {
	switch text = strings.TrimSpace(text); strings.ToLower(text) {
	case "local", "":
		z.location = time.Local
	case "utc":
		z.location = time.UTC
	default:
		if z.location, err = time.LoadLocation(text); err != nil {
			return fmt.Errorf("use an IANA name such as America/New_York, or local")
		}
	}
	return nil
}

// ignoreFlags accepts switches of ccusage that have nothing to switch here.
func ignoreFlags(flags *pflag.FlagSet, names ...string) {
	flags.BoolP("offline", "O", true, "")
	for _, name := range append(names, "no-offline") {
		flags.Bool(name, false, "")
	}
	for _, name := range append(names, "offline", "no-offline") {
		flags.Lookup(name).Hidden = true
	}
}
