package humanize

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, pair := range [][2]string{
		{USD(0), "$0.00"}, {USD(0.004), "<$0.01"}, {USD(999.996), "$1,000.00"}, {USD(-1234567.5), "-$1,234,567.50"}, {USD(-0.001), "$0.00"},
		{Cost(1.5, false), "$1.50"}, {Cost(1.5, true), "≥$1.50"}, {Cost(0.004, true), ">$0.00"}, {Cost(0, true), "–"},
		{Cut("café", 4), "café"}, {Cut("éclairs", 4), "écl…"}, {Cut("ab", 1), "…"}, {Cut("", 1), ""},
		{Count(0), "0"}, {Count(12671), "12,671"}, {Count(-123), "-123"}, {Count(-123456), "-123,456"},
		{Plural(1, "turn"), "1 turn"}, {Plural(0, "turn"), "0 turns"}, {Plural(1200, "turn"), "1,200 turns"},
		{Path("/home/me/a", "/home/me"), "~/a"}, {Path("/home/meg/a", "/home/me"), "/home/meg/a"}, {Path("/a", ""), "/a"},
		{Tokens(0), "0"}, {Tokens(950), "950"}, {Tokens(1240), "1.2k"}, {Tokens(-232_000), "-232k"}, {Tokens(999_600), "1M"}, {Tokens(12e9), "12B"},
		{Duration(-time.Hour), "<1m"}, {Duration(299 * time.Second), "4m"}, {Duration(65 * time.Minute), "1h05m"}, {Duration(76 * time.Hour), "3d4h"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}
