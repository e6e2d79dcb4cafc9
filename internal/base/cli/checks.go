package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
)

var statusColors = map[part.Status]int{part.OK: 32, part.Info: 36, part.Warn: 33, part.Fail: 31}

// ReportChecks prints a doctor's report, and returns [ErrReported] if a check has failed.
func ReportChecks(w io.Writer, checks []part.Check, asJSON bool) error {
	if !asJSON {
		printChecks(w, checks)
	} else if err := PrintJSON(w, map[string]any{"checks": checks}); err != nil {
		return err
	}
	if slices.ContainsFunc(checks, func(check part.Check) bool { return check.Status == part.Fail }) {
		return ErrReported
	}
	return nil
}

func printChecks(w io.Writer, checks []part.Check) {
	width := 0
	for _, check := range checks {
		width = max(width, len(check.Name))
	}
	indent := "\n" + strings.Repeat(" ", len("warn  ")+width+2)
	for _, check := range checks {
		status := fmt.Sprintf("%-4s", check.Status)
		if terminal.Color(w, os.Getenv) {
			status = fmt.Sprintf("\x1b[%dm%s\x1b[0m", statusColors[check.Status], status)
		}
		text := check.Detail
		if check.Fix != "" {
			text += "\n-> " + check.Fix
		}
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = terminal.Clean(line)
		}
		fmt.Fprintf(w, "%s  %-*s  %s\n", status, width, terminal.Clean(check.Name), strings.Join(lines, indent))
	}
}
