// Package flagvalue reads the values of cloudcli-usage's flags as ccusage's
// users write them, on the command line or in a ccusage.json.
package flagvalue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// A choice takes its words in any case.
type choice struct {
	value   string
	allowed []string
}

// Choice adds a flag that takes one of some words. The first is the default.
func Choice(flags *pflag.FlagSet, name, short, help string, allowed ...string) *string {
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

// A Day is a flag that takes a day of the calendar.
type Day struct{ day time.Time }

func (d *Day) String() string { return "" }
func (d *Day) Type() string   { return "date" }

func (d *Day) Set(text string) (err error) {
	for _, format := range []string{"20060102", "2006-1-2"} {
		if d.day, err = time.Parse(format, strings.TrimSpace(text)); err == nil {
			return nil
		}
	}
	return errors.New("write a day as YYYY-MM-DD or YYYYMMDD")
}

// Span is from the start of one day to the end of another. A flag that was not given leaves its end zero.
func Span(since, until Day, zone *time.Location) (from, to time.Time, err error) {
	start := func(d Day, later int) time.Time {
		if d.day.IsZero() {
			return time.Time{}
		}
		return usage.StartOfDay(d.day.Year(), d.day.Month(), d.day.Day()+later, zone)
	}
	if from, to = start(since, 0), start(until, 1); !to.IsZero() && !from.Before(to) {
		err = errors.New("--since is after --until: swap them")
	}
	return from, to, err
}

// A Zone is a flag that takes a time zone.
type Zone struct{ named *time.Location }

// TimeZone adds --timezone.
func TimeZone(flags *pflag.FlagSet) *Zone {
	z := &Zone{}
	flags.VarP(z, "timezone", "z", "the time zone of days, such as UTC or Europe/Berlin (default: the system's)")
	return z
}

// Location is the system's zone unless the flag names another.
func (z *Zone) Location() *time.Location { return cmp.Or(z.named, time.Local) }

func (z *Zone) String() string { return "" }
func (z *Zone) Type() string   { return "zone" }

func (z *Zone) Set(text string) (err error) {
	switch text = strings.TrimSpace(text); strings.ToLower(text) {
	case "local", "":
		z.named = nil
	case "utc":
		z.named = time.UTC
	default:
		if z.named, err = time.LoadLocation(text); err != nil {
			return errors.New("use an IANA name with its capitals, such as America/New_York, or local")
		}
	}
	return nil
}

// Blocks adds the flags that choose blocks.
func Blocks(flags *pflag.FlagSet) *report.BlockOptions {
	options := &report.BlockOptions{Length: usage.BlockLength}
	flags.BoolVarP(&options.OnlyActive, "active", "a", false, "only the block that is open now")
	flags.BoolVarP(&options.OnlyRecent, "recent", "r", false, "only the last three days")
	flags.FuncP("token-limit", "t", "hold the active block against this many `tokens`; max is the largest block so far", func(text string) (err error) {
		if text = strings.TrimSpace(text); strings.EqualFold(text, "max") {
			options.TokenLimit = report.LargestBlock
		} else if options.TokenLimit, err = strconv.ParseInt(text, 10, 64); err != nil || options.TokenLimit <= 0 {
			return errors.New("give a number such as 500000, or max")
		}
		return nil
	})
	flags.FuncP("session-length", "n", "the length of a block in `hours` (default 5)", func(text string) error {
		hours, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if !(1 <= hours && hours <= 24*365) {
			return errors.New("give a number of hours, from 1 to a year's")
		}
		options.Length = time.Duration(hours * float64(time.Hour))
		return nil
	})
	return options
}

// Project takes a directory written from here or from home, such as "." or "~/shop", to the path
// that transcripts name. Anything else may be a name, and stays.
func Project(text string, absolute func(string) string) string {
	if first, _, _ := strings.Cut(text, "/"); first == "." || first == ".." || first == "~" {
		return absolute(text)
	}
	return text
}

// Ignore accepts switches of ccusage that have nothing to switch here.
func Ignore(flags *pflag.FlagSet, names ...string) {
	flags.BoolP("offline", "O", true, "")
	for _, name := range append(names, "no-offline") {
		flags.Bool(name, false, "")
	}
	for _, name := range append(names, "offline", "no-offline") {
		flags.Lookup(name).Hidden = true
	}
}
