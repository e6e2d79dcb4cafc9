package launcher

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
)

// WriteReport prints a line per group of features, and under it one for each feature that did not apply.
func WriteReport(w io.Writer, report bundle.Report) {
	var groups []string
	for _, status := range report.Features {
		if !slices.Contains(groups, status.Group) {
			groups = append(groups, status.Group)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "CloudCLI %s\n", terminal.Clean(report.Version))
	for _, group := range groups {
		writeGroup(&text, group, report)
	}
	if len(report.In(bundle.Missing)) > 0 {
		fmt.Fprintf(&text, "hint: CloudCLI works without what is missing; every feature applies on %s\nhint: \"cloudcli-patch check\" shows the nearest text\n", TestedVersion)
	}
	_, _ = io.WriteString(w, text.String())
}

func writeGroup(w io.Writer, group string, report bundle.Report) {
	var applied, others []string
	wanted := 0
	for _, status := range report.Features {
		if status.Group != group {
			continue
		}
		detail, _, _ := strings.Cut(status.Detail, "\n")
		switch {
		case status.State != bundle.OK:
			others = append(others, fmt.Sprintf("%s: %s: %s", status.ID, status.State, detail))
		case detail != "":
			applied = append(applied, fmt.Sprintf("%s (%s)", status.ID, detail))
		default:
			applied = append(applied, status.ID)
		}
		if status.State == bundle.OK || status.State == bundle.Missing {
			wanted++
		}
	}
	line := fmt.Sprintf("%-12s%d/%d ok  %s", group+":", len(applied), wanted, strings.Join(applied, ", "))
	if wanted == 0 {
		line = fmt.Sprintf("%-12snothing to apply", group+":")
	}
	fmt.Fprintln(w, terminal.Clean(strings.TrimSpace(line)))
	for _, other := range others {
		fmt.Fprintln(w, " ", terminal.Clean(other))
	}
}

// WriteDetails prints a line per feature, with all that is known of a miss.
func WriteDetails(w io.Writer, report bundle.Report) {
	fmt.Fprintf(w, "CloudCLI %s\n", terminal.Clean(report.Version))
	for _, status := range report.Features {
		head := fmt.Sprintf("%-8s%-20s", status.State, status.ID)
		for line := range strings.SplitSeq(status.Detail, "\n") {
			fmt.Fprintln(w, strings.TrimRight(head+terminal.Clean(line), " "))
			head = strings.Repeat(" ", len(head))
		}
	}
}
