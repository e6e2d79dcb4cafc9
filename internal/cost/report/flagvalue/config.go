package flagvalue

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const maxConfigSize = 1 << 20

// ApplyConfig lets the ccusage.json at path set the flags of a command that the command line has left alone.
func ApplyConfig(flags *pflag.FlagSet, agent, command, path string) (warnings []string, err error) {
	text, err := textfile.ReadFile(path, maxConfigSize)
	if err != nil {
		return nil, err
	}
	if !gjson.ValidBytes(text) || !gjson.ParseBytes(text).IsObject() {
		return nil, fmt.Errorf("%s is not a JSON object: check its quotes, commas and brackets", path)
	}
	// A flag that has been set stays, so the most specific section goes first.
	for _, section := range []string{agent + ".commands." + command, agent + ".defaults", "commands." + command, "defaults"} {
		for key, value := range gjson.GetBytes(text, section).ForEach {
			if key.Str == "pricingOverrides" {
				warnings = []string{path + ": pricingOverrides is not read: put prices in models.json"}
			}
			if flag := flags.Lookup(flagName(key.Str)); flag != nil && value.Type != gjson.Null && !isOverruled(flags, flag) {
				if setErr := flags.Set(flag.Name, value.String()); setErr != nil {
					err = cmp.Or(err, fmt.Errorf("%s: %s: %w", path, section, setErr))
				}
			}
		}
	}
	return warnings, err
}

// rivals cannot be given together, so the one that is set first rules out the other.
var rivals = [][2]string{{"json", "csv"}, {"last", "since"}, {"last", "until"}, {"color", "no-color"}}

func isOverruled(flags *pflag.FlagSet, flag *pflag.Flag) bool {
	for _, pair := range rivals {
		if flag.Name == pair[0] && isOn(flags, pair[1]) || flag.Name == pair[1] && isOn(flags, pair[0]) {
			return true
		}
	}
	return flag.Changed
}

func isOn(flags *pflag.FlagSet, name string) bool {
	return flags.Changed(name) && flags.Lookup(name).Value.String() != "false"
}

// flagName turns startOfWeek into start-of-week.
func flagName(key string) string {
	var name strings.Builder
	for _, letter := range key {
		if unicode.IsUpper(letter) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return name.String()
}
