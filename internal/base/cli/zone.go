package cli

import (
	"fmt"
	"strings"
	"time"
)

// localZone is the zone that TZ gives. Go knows only zones' names, and takes anything else
// for UTC in silence, though other programs also read a rule such as JST-9.
func localZone(tz string, byName *time.Location) (*time.Location, error) {
	tz = strings.TrimSpace(strings.TrimPrefix(tz, ":"))
	if tz == "" || strings.EqualFold(tz, "UTC") || byName.String() != "UTC" {
		return byName, nil
	}
	// A zone file ends in such a rule. This one has nothing else but the zone "?", which holds if the rule is not valid.
	const counts = "\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x01" + "\x00\x00\x00\x02"
	block := "TZif2" + strings.Repeat("\x00", 15) + counts + "\x00\x00\x00\x00\x00\x00" + "?\x00"
	zone, err := time.LoadLocationFromTZData(tz, []byte(block+block+"\n"+tz+"\n"))
	if err == nil {
		if name, _ := time.Now().In(zone).Zone(); name != "?" {
			return zone, nil
		}
	}
	return byName, fmt.Errorf("TZ=%q is not a time zone, so local time is UTC: use a name such as Asia/Tokyo", tz)
}
