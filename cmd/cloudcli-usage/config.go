package main

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/textfile"
)

const maxConfigSize = 1 << 20

// addConfigFlag lets a ccusage.json set the flags that the command line leaves alone.
func addConfigFlag(cmd *cobra.Command) {
	name := cmd.Name()
	path := cmd.Flags().String("config", "", "take default flags from this ccusage.json `file`")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if *path == "" {
			return nil
		}
		if err := applyConfig(cmd, name, *path); err != nil {
			return cli.BadInput(err)
		}
		return nil
	}
}

func applyConfig(cmd *cobra.Command, name, path string) error {
	text, err := textfile.ReadFile(path, maxConfigSize)
	if err != nil {
		return err
	}
	if !gjson.ValidBytes(text) || !gjson.ParseBytes(text).IsObject() {
		return fmt.Errorf("%s is not a JSON object: check its quotes, commas and brackets", path)
	}
	// A flag that has been set stays, so the most specific section goes first.
	for _, section := range []string{"claude.commands." + name, "claude.defaults", "commands." + name, "defaults"} {
		for key, value := range gjson.GetBytes(text, section).Map() {
			if key == "pricingOverrides" {
				warn(cmd, path+": pricingOverrides is not read: put prices in models.json")
			}
			if flag := cmd.Flags().Lookup(flagName(key)); flag != nil && !flag.Changed && value.Type != gjson.Null {
				if setErr := cmd.Flags().Set(flag.Name, value.String()); setErr != nil {
					err = cmp.Or(err, fmt.Errorf("%s: %s: %w", path, section, setErr))
				}
			}
		}
	}
	return err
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
