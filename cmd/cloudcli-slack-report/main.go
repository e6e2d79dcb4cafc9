// Command cloudcli-slack-report posts a short report to Slack.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/slackreport"
)

const maxSummarySize = 16 << 10

type options struct {
	report  slackreport.Report
	summary []string // one for each -s
	repoDir string
	dryRun  bool
}

func main() {
	var opts options
	root := &cobra.Command{
		Use:   "cloudcli-slack-report -t TITLE -m MESSAGE [-s SUMMARY]",
		Short: "Post a report that can be read on a phone in two seconds",
		Long: fmt.Sprintf(`Post a report that can be read on a phone in two seconds.

SLACK_REPORT_URL is a Workflow Builder trigger or an incoming webhook.
No line may be over %d characters, and nothing is truncated.

Exit 0: Slack accepted it. 1: it did not. 2: the report breaks a limit. 3: no URL is set.`, slackreport.MaxLineChars),
		Example: `  cloudcli-slack-report -t "Migration done" -m ":white_check_mark: 12 tables moved in 9 minutes"
  cloudcli-slack-report -n -t "Build broken" -m ":x: linker fails on arm64" -s "- amd64 is fine"`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd, opts) },
	}
	flags := root.Flags()
	flags.SortFlags = false
	flags.StringVarP(&opts.report.Title, "title", "t", "", "headline, one line (required)")
	flags.StringVarP(&opts.report.Message, "message", "m", "", fmt.Sprintf("status, one line of at most %d words (required)", slackreport.MaxMessageWords))
	flags.StringArrayVarP(&opts.summary, "summary", "s", nil,
		fmt.Sprintf("at most %d `lines` that start \"- \", of at most %d words each; repeat it to add more; \"-\" reads stdin", slackreport.MaxBullets, slackreport.MaxBulletWords))
	flags.StringVarP(&opts.repoDir, "repo-dir", "C", ".", "folder to take the repository and branch from")
	flags.StringVarP(&opts.report.Repo, "repo", "r", "", "repository name, in place of git's")
	flags.StringVarP(&opts.report.Branch, "branch", "b", "", "branch name, in place of git's")
	flags.BoolVarP(&opts.dryRun, "dry-run", "n", false, "print the payload and send nothing")
	cli.Main(root)
}

func run(cmd *cobra.Command, opts options) error {
	payload, err := readPayload(cmd, opts)
	if err != nil {
		return cli.BadInput(err)
	}
	s, err := cli.Settings()
	if err != nil {
		return err
	}
	webhook := slackreport.Webhook{URL: strings.TrimSpace(s.Get("SLACK_REPORT_URL"))}
	if opts.dryRun {
		return cli.PrintJSON(cmd.OutOrStdout(), webhook.Body(payload))
	}
	if webhook.URL == "" {
		return cli.NotConfigured(fmt.Errorf("SLACK_REPORT_URL is not set\nhint: set it in the environment or in %s; -n works without it", s.OptionsFile()))
	}
	if _, err := httpclient.ParseURL(webhook.URL); err != nil {
		return cli.NotConfigured(fmt.Errorf("SLACK_REPORT_URL: %w\nhint: correct it in the environment or in %s", err, s.OptionsFile()))
	}
	if err := webhook.Send(cmd.Context(), payload); err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "sent")
	return err
}

func readPayload(cmd *cobra.Command, opts options) (slackreport.Payload, error) {
	report := opts.report
	if i := slices.Index(opts.summary, "-"); i >= 0 {
		text, err := textfile.Read(cmd.InOrStdin(), maxSummarySize)
		if err != nil {
			return slackreport.Payload{}, fmt.Errorf("read the summary from stdin: %w", err)
		}
		opts.summary[i] = string(text)
	}
	report.Summary = strings.Join(opts.summary, "\n")
	var dirErr error
	if info, err := os.Stat(opts.repoDir); err != nil || !info.IsDir() {
		dirErr = fmt.Errorf("--repo-dir %q is not a folder", opts.repoDir)
	}
	if report.Repo == "" || report.Branch == "" {
		repo, branch := slackreport.Checkout(cmd.Context(), opts.repoDir)
		report.Repo, report.Branch = cmp.Or(report.Repo, repo), cmp.Or(report.Branch, branch)
	}
	payload, err := report.Payload()
	return payload, errors.Join(err, dirErr)
}
