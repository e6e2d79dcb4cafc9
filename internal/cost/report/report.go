// Package report makes what cloudcli-usage prints: the status line, and each report
// as a table for a terminal, as CSV, and as JSON in the shapes that ccusage prints.
//
// Each function makes a [Report] from a history and [Options].
package report

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// Options are what all reports have in common.
type Options struct {
	Now        time.Time // in the time zone of the report
	From, To   time.Time // To is excluded; zero sets no bound
	Descending bool
	Breakdown  bool // a row for each model
	Prices     *models.Table
	Home       string   // shown as ~
	Folders    []string // that were read, to name when they hold nothing
	// Agents are those that the report covers. With more than one, it says which spent what.
	Agents []*transcript.Agent
	// ForCSV keeps a model's spellings apart, as a spreadsheet has its ids and not its name.
	ForCSV bool
	// ByAgent adds each agent's share to the rows of JSON and CSV. A table has it in any case.
	ByAgent bool
}

// A Report is one result in both its forms. The table is made only if it is wanted.
type Report struct {
	JSON  map[string]any
	Table func() *Table
	// Unpriced are the models whose calls the costs leave out.
	Unpriced []string
	// Partial counts the calls for which more was billed than is recorded.
	Partial int
}

func (o Options) covers(at time.Time) bool {
	return !at.Before(o.From) && (o.To.IsZero() || at.Before(o.To))
}

// nothing says where something, such as "calls", was looked for in vain.
func (o Options) nothing(what string) string {
	text := "No " + what
	if !o.From.IsZero() {
		text += " from " + o.local(o.From, time.DateOnly)
	}
	if !o.To.IsZero() {
		text += " up to " + o.local(o.To.Add(-1), time.DateOnly)
	}
	if len(o.Agents) > 1 {
		return text + `. "cloudcli-usage AGENT" names the folders that it looks in, for ` + strings.Join(agentNames(o.Agents), ", ") + "."
	}
	joint := " in "
	for _, folder := range o.Folders {
		text, joint = text+joint+humanize.Path(folder, o.Home), " or "
	}
	if len(o.Agents) == 1 && o.Agents[0] != transcript.Claude {
		return text + "."
	}
	return text + ". CLAUDE_CONFIG_DIR chooses the folders."
}

func (o Options) local(at time.Time, format string) string {
	return at.In(o.Now.Location()).Format(format)
}

const minuteFormat = "2006-01-02 15:04"

// ordered takes items oldest first.
func ordered[T any](o Options, items []T) []T {
	if o.Descending {
		slices.Reverse(items)
	}
	return items
}

func (o Options) pathCell(path string) cell {
	c := textCell(path)
	c.text = humanize.Path(path, o.Home)
	if elements := strings.Split(c.text, "/"); len(elements) > 3 && len(c.text) > comfortable {
		c.short = "…/" + strings.Join(elements[len(elements)-2:], "/")
	}
	return c
}

// isoTime is how JavaScript writes a time, which ccusage's users expect.
func isoTime(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

// UnpricedWarning says what the costs leave out, if anything.
func (r Report) UnpricedWarning(mode usage.Mode, modelsFile string) []string {
	switch {
	case len(r.Unpriced) == 0:
		return nil
	case mode == usage.Display:
		return []string{"--mode display leaves out every call whose row has no cost, which is all recent ones"}
	}
	return []string{"no price for " + strings.Join(r.Unpriced, ", ") + ": the tokens count and the cost does not. Add prices to " + modelsFile}
}

// PartialWarning says why the costs are lower bounds, if they are.
func (r Report) PartialWarning() []string {
	if r.Partial == 0 {
		return nil
	}
	return []string{"the cost is a lower bound: " + usage.PartialReason(r.Partial)}
}

// WithoutCost is the report with no amount of money in it.
func (r Report) WithoutCost() (Report, error) {
	text, err := json.Marshal(r.JSON)
	if err != nil {
		return r, err
	}
	var tree map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return r, err
	}
	deleteCosts(tree)
	return Report{JSON: tree, Table: func() *Table {
		table := r.Table()
		table.hideMoney = true
		return table
	}}, nil
}

func deleteCosts(tree any) {
	switch tree := tree.(type) {
	case []any:
		for _, item := range tree {
			deleteCosts(item)
		}
	case map[string]any:
		for _, key := range []string{"cost", "totalCost", "costUSD", "costPerHour"} {
			delete(tree, key)
		}
		for _, item := range tree {
			deleteCosts(item)
		}
	}
}
