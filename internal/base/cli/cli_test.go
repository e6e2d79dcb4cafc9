package cli

import (
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestExitCodesAndMessages(t *testing.T) {
	for _, c := range []struct {
		args   string
		err    error
		code   int
		stderr string
	}{
		{"--name x", nil, 0, ""},
		{"--name x", errors.New("broke\x1b[2J"), 1, "tool: broke\ufffd[2J\n"},
		{"--name x", ErrReported, 1, ""},
		{"--name x", BadInput(errors.New("no")), 2, "tool: no\n"},
		{"--name x", NotConfigured(errors.New("set X")), 3, "tool: set X\n"},
		{"--nope", nil, 2, "tool: unknown flag: --nope\nhint: run \"tool --help\"\n"},
		{"", nil, 2, "tool: required flag(s) \"name\" not set\nhint: run \"tool --help\"\n"},
	} {
		root := &cobra.Command{Use: "tool", RunE: func(*cobra.Command, []string) error { return c.err }}
		root.Flags().String("name", "", "")
		_ = root.MarkFlagRequired("name")
		var stderr strings.Builder
		root.SetErr(&stderr)
		root.SetArgs(append([]string{}, strings.Fields(c.args)...))
		if code := run(t.Context(), root); code != c.code || stderr.String() != c.stderr {
			t.Errorf("%q, %v: exit %d, %q; want %d, %q", c.args, c.err, code, stderr.String(), c.code, c.stderr)
		}
	}
}
