package main

import (
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/report/flagvalue"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

var weekdays = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}

func periodsCommand(unit usage.Unit) *cobra.Command {
	cmd := &cobra.Command{Use: string(unit), Short: "Usage and cost, " + string(unit), Example: "  cloudcli-usage " + string(unit) + " --last 3 --breakdown"}
	flags := cmd.Flags()
	var options report.PeriodOptions
	last := flags.Uint16("last", 0, "only the last `N` periods, counting the current one")
	flags.BoolVarP(&options.Instances, "instances", "i", false, "report each project folder by itself")
	flags.StringVarP(&options.Project, "project", "p", "", "only this project, with its worktrees: its directory, that directory's name, or Claude Code's folder name")
	flags.StringToStringVar(&options.Aliases, "project-aliases", nil, "names for projects in the table, as `project=Name,...`")
	flags.Lookup("project-aliases").DefValue = ""
	weekStart := &weekdays[0]
	if unit == usage.Weekly {
		weekStart = flagvalue.Choice(flags, "start-of-week", "w", "the first day of a week", weekdays...)
	}
	asReport(cmd, func(r *request) (report.Report, error) {
		options.Calendar = usage.Calendar{Unit: unit, WeekStart: time.Weekday(slices.Index(weekdays, *weekStart))}
		if flags.Changed("last") {
			if *last == 0 {
				return report.Report{}, cli.BadInput(errors.New("--last is 0: give 1 for the current period"))
			}
			r.From, r.To = options.Start(r.Now, int(*last)-1), options.Start(r.Now, -1)
		}
		history, err := r.days()
		if options.Project = flagvalue.Project(options.Project, r.settings.Expand); err == nil && options.Project != "" {
			options.Repositories, err = source.Repositories(r.cmd.Context(), history)
		}
		return report.Periods(history, r.Options, options), err
	})
	cmd.MarkFlagsMutuallyExclusive("last", "since")
	cmd.MarkFlagsMutuallyExclusive("last", "until")
	return cmd
}

func sessionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "session", Short: "Usage and cost by session, most expensive first", Example: "  cloudcli-usage session --since 2026-12-01"}
	id := cmd.Flags().StringP("id", "i", "", "list the calls of this session; the start or end of its id is enough")
	return asReport(cmd, func(r *request) (report.Report, error) {
		if *id != "" {
			return r.ofSession(*id, report.Calls)
		}
		history, err := r.days()
		return report.Sessions(history, r.Options), err
	})
}

func turnsCommand() *cobra.Command {
	return asReport(&cobra.Command{
		Use:   "turns [SESSION]",
		Short: "Context, cache hits and cost of each reply, and why some were expensive",
		Long: `Lists each reply in a session's main conversation. SESSION is an id, or its start or end.
Without one it is the session that the command runs in, or else the one that was active last.`,
		Example: "  cloudcli-usage turns 3f2a9",
		Args:    cobra.MaximumNArgs(1),
	}, func(r *request) (report.Report, error) {
		var current string
		if slices.Contains(r.Agents, transcript.Claude) {
			current = r.settings.Env("CLAUDE_CODE_SESSION_ID")
		}
		return r.ofSession(append(r.args, current)[0], report.Replies)
	})
}

func (r *request) ofSession(name string, build func(usage.Session, report.Options) report.Report) (report.Report, error) {
	history, err := r.history(time.Time{})
	if err != nil {
		return report.Report{}, err
	}
	session, err := report.FindSession(history, name)
	if err != nil {
		return report.Report{}, cli.BadInput(err)
	}
	return build(session, r.Options), nil
}

func blocksCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "blocks", Short: "Claude Code's usage and cost by 5-hour block", Example: "  cloudcli-usage blocks --active --token-limit max"}
	options := flagvalue.Blocks(cmd.Flags())
	asReport(cmd, func(r *request) (report.Report, error) {
		history, err := r.history(time.Time{})
		return report.Blocks(history, r.Options, *options), err
	})
	cmd.Annotations[agentKey] = transcript.Claude.Name // the blocks are those of its subscription
	return cmd
}

func projectsCommand() *cobra.Command {
	return asReport(&cobra.Command{
		Use:     "projects",
		Short:   "Usage and cost by repository, with its worktrees, most expensive first",
		Example: "  cloudcli-usage projects --since 2026-12-01",
	}, func(r *request) (report.Report, error) {
		history, err := r.days()
		if err != nil {
			return report.Report{}, err
		}
		repositories, err := source.Repositories(r.cmd.Context(), history)
		return report.Projects(history, r.Options, repositories), err
	})
}

func pricesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "prices", Short: "The prices of the models used, or a check against Claude Code's own totals", Example: "  cloudcli-usage prices --check"}
	check := cmd.Flags().Bool("check", false, "set our cost beside Claude Code's own, for each session and model")
	asReport(cmd, func(r *request) (report.Report, error) {
		if *check {
			sessions, err := r.sessions(r.From)
			return report.Check(usage.Compare(sessions, r.Prices), r.Options), err
		}
		history, err := r.history(r.From)
		return report.Prices(history, r.Options), err
	})
	cmd.MarkFlagsMutuallyExclusive("check", "no-cost")
	return cmd
}
