package report

import (
	"slices"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

// Sources lists what the ledger in dir holds.
func Sources(sources []ledger.Source, dir, home string) Report {
	return Report{JSON: map[string]any{"sources": append([]ledger.Source{}, sources...)}, Table: func() *Table {
		t := &Table{
			title:   "The ledger in " + humanize.Path(dir, home),
			ifEmpty: "It has no calls yet.",
			columns: []column{{name: "Agent", left: true}, {name: "Machine", left: true}, {name: "Origin", left: true},
				{name: "Folder", left: true, shrinks: true}, {name: "Sessions", expendable: 3}, {name: "Calls"},
				{name: "First", expendable: 2}, {name: "Last", expendable: 1}, {name: "In reports"}},
		}
		for _, s := range sources {
			t.rows = append(t.rows, row{cells: []cell{textCell(s.Agent), textCell(s.Machine), eitherCell(s.Imported, "imported", "here"),
				Options{Home: home}.pathCell(s.Folder), countCell(int64(s.Sessions)), countCell(int64(s.Calls)),
				dayCell(s.First), dayCell(s.Last), eitherCell(s.Covered, "yes", "no")}})
		}
		if slices.ContainsFunc(sources, func(s ledger.Source) bool { return !s.Covered }) {
			t.notes = append(t.notes, "For a report on another folder, name it in the agent's own setting, such as CLAUDE_CONFIG_DIR.")
		}
		if slices.ContainsFunc(sources, func(s ledger.Source) bool { return s.Imported }) {
			t.notes = append(t.notes, `To take an import out again, run "cloudcli-usage import --remove MACHINE".`)
		}
		return t
	}}
}

func eitherCell(condition bool, yes, no string) cell {
	if condition {
		return textCell(yes)
	}
	return textCell(no)
}

func dayCell(at time.Time) cell {
	if at.IsZero() {
		return cell{text: dash}
	}
	return textCell(at.Local().Format(time.DateOnly))
}
