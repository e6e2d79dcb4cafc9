package main

import (
	"cmp"
	"runtime"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report/flagvalue"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

// A request is one run of a report.
type request struct {
	*machine
	report.Options
	args []string
}

// days is the history for a report that sums whole days.
func (r *request) days() (usage.History, error) {
	r.source.ByDay = r.Now.Location()
	return r.history(r.From)
}

type outputFlags struct {
	json, csv, compact, color, noColor, noCost bool
}

// asReport gives cmd the flags that all reports share, and has it print what build returns.
func asReport(cmd *cobra.Command, build func(*request) (report.Report, error)) *cobra.Command {
	var since, until flagvalue.Day
	var out outputFlags
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.VarP(&since, "since", "s", "the first day, as YYYY-MM-DD or YYYYMMDD")
	flags.VarP(&until, "until", "u", "the last day")
	zone := flagvalue.TimeZone(flags)
	order := flagvalue.Choice(flags, "order", "o", "the order in time", "asc", "desc")
	breakdown := flags.BoolP("breakdown", "b", false, "add a row for each model")
	byAgent := flags.Bool("by-agent", false, "add each agent's share to JSON and CSV")
	flags.BoolVarP(&out.json, "json", "j", false, "print JSON")
	flags.BoolVar(&out.csv, "csv", false, "print CSV")
	flags.BoolVar(&out.compact, "compact", false, "print a narrow table")
	flags.BoolVar(&out.color, "color", false, "use colour even when not on a terminal")
	flags.BoolVar(&out.noColor, "no-color", false, "use no colour")
	flags.BoolVar(&out.noCost, "no-cost", false, "leave out money")
	mode := flagvalue.Choice(flags, "mode", "m", "how to treat the costs that some logs hold", "auto", "calculate", "display")
	singleThread := flags.Bool("single-thread", false, "read on one core")
	debug := flags.BoolP("debug", "d", false, "also say where Claude Code's own totals differ")
	samples := flags.Int("debug-samples", 5, "how many differences --debug shows")
	addMachineFlag(cmd)
	addConfigFlag(cmd)
	flagvalue.Ignore(flags, "all")
	cmd.Annotations = map[string]string{agentKey: anyAgent}
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	if cmd.Args == nil {
		cmd.Args = cobra.NoArgs
	}

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *singleThread {
			runtime.GOMAXPROCS(1)
		}
		from, to, err := flagvalue.Span(since, until, zone.Location())
		if err != nil {
			return cli.BadInput(err)
		}
		m, err := openMachine(cmd)
		if err != nil {
			return err
		}
		covered := coveredAgents(cmd)
		m.source.Only(covered...)
		m.source.Mode = usage.Mode(*mode)
		r := &request{m, report.Options{
			Now: time.Now().In(zone.Location()), From: from, To: to, Descending: *order == "desc", Breakdown: *breakdown,
			Prices: m.source.Prices, Home: m.settings.Home(), Folders: m.source.Paths(), Agents: covered, ByAgent: *byAgent, ForCSV: out.csv,
		}, args}
		built, err := build(r)
		if err == nil && out.noCost {
			built, err = built.WithoutCost()
		}
		if err != nil {
			return err
		}
		if err := out.print(m, built); err != nil {
			return err
		}
		warn(cmd, built.UnpricedWarning(m.source.Mode, m.settings.ModelsFile())...)
		warn(cmd, built.PartialWarning()...)
		if *debug {
			read, err := m.source.Ledger.Read(cmd.Context(), m.query(r.From))
			if err != nil {
				return err
			}
			warn(cmd, report.Mismatches(usage.Compare(read.Sessions, r.Prices), *samples)...)
		}
		return nil
	}
	return cmd
}

func addConfigFlag(cmd *cobra.Command) {
	name := cmd.Name() // the root's is "daily" only until main names it
	path := cmd.Flags().String("config", "", "take default flags from this ccusage.json `file`")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if *path == "" {
			return nil
		}
		warnings, err := flagvalue.ApplyConfig(cmd.Flags(), coveredAgents(cmd)[0].Name, name, *path)
		if warn(cmd, warnings...); err != nil {
			return cli.BadInput(err)
		}
		return nil
	}
}

func (f outputFlags) print(m *machine, built report.Report) error {
	stdout := m.cmd.OutOrStdout()
	switch {
	case f.csv:
		return built.Table().WriteCSV(stdout)
	case f.json:
		return cli.PrintJSON(stdout, built.JSON)
	}
	width, _ := terminal.Size(stdout)
	columns, _ := strconv.Atoi(m.settings.Env("COLUMNS"))
	forced := f.color || cmp.Or(m.settings.Env("FORCE_COLOR"), "0") != "0"
	return built.Table().Write(stdout, report.Style{
		Width: cmp.Or(max(columns, 0), width), Compact: f.compact,
		Color: !f.noColor && (forced || terminal.Color(stdout, m.settings.Env)),
	})
}
