package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/install"
)

// A printer writes changes for a person to read.
type printer struct {
	w    io.Writer
	home string
}

func newPrinter(cmd *cobra.Command, s *settings.Settings) printer {
	return printer{cmd.OutOrStdout(), s.Home()}
}

func (p printer) line(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(p.w, terminal.Clean(line))
	}
}

func (p printer) short(path string) string { return humanize.Path(path, p.home) }

func (p printer) step(step install.Step) {
	if step.Note == "" {
		p.line("%-8s%s", step.Verb, p.short(step.Path))
	} else {
		p.line("%-8s%s (%s)", step.Verb, p.short(step.Path), step.Note)
	}
}

func (p printer) advice(changes *install.Changes) {
	for _, advice := range changes.Advice {
		p.line("%s", advice)
	}
}

func (p printer) dryRun(changes *install.Changes) {
	for _, step := range changes.Steps {
		p.step(step)
	}
	p.line("This was a dry run: nothing has changed.")
}
