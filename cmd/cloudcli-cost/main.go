// Command cloudcli-cost writes the report that CloudCLI's Cost tab and sidebar chip show.
package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/tab"
)

type options struct {
	out, start, tokenFile string
	json                  bool
}

func main() {
	var opts options
	root := &cobra.Command{
		Use:   "cloudcli-cost",
		Short: "Write the spend report that CloudCLI's Cost tab shows",
		Long: `Write the spend report that CloudCLI's Cost tab shows: a LiteLLM proxy's budgets
and ledger, if there is a proxy, and this machine's use of Claude Code at API rates.

The proxy is LITELLM_BASE_URL with LITELLM_TOKEN or LITELLM_TOKEN_FILE, or else the
gateway that Claude Code is set to use. LITELLM_TEAM_ID picks a team.`,
		Example: `  cloudcli-cost
  cloudcli-cost --out ~/cost.html --start 2026-01-01
  cloudcli-cost --json | jq .today`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd, opts) },
	}
	flags := root.Flags()
	flags.StringVar(&opts.out, "out", "", "write the page to `X.html` and the figures to X.json, not to the Cost tab")
	flags.StringVar(&opts.start, "start", "", "first ledger day, as `YYYY-MM-DD` (default: the 1st, eleven months ago)")
	flags.StringVar(&opts.tokenFile, "token-file", "", "read the proxy's key from `FILE`")
	flags.BoolVar(&opts.json, "json", false, "print cost.json")
	cli.Main(root)
}

func run(cmd *cobra.Command, opts options) error {
	s, err := cli.Settings()
	if err != nil {
		return err
	}
	req := tab.Request{TokenFile: opts.tokenFile}
	if req.Files, err = tab.ChooseFiles(s, opts.out); err != nil {
		return cli.BadInput(err)
	}
	if req.Start, err = parseStart(opts.start); err != nil {
		return cli.BadInput(err)
	}
	doc, err := tab.Refresh(cmd.Context(), s, req)
	if doc != nil && opts.json {
		err = errors.Join(err, cli.PrintJSON(cmd.OutOrStdout(), doc))
	} else if err == nil {
		printSummary(cmd.OutOrStdout(), doc, req.Files)
	}

	if errors.Is(err, tab.ErrIncomplete) {
		return cli.NotConfigured(err)
	}
	if _, ok := errors.AsType[tab.SettingError](err); ok {
		return cli.BadInput(err)
	}
	return err
}

func parseStart(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	start, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil || start.Year() < 2000 || start.After(time.Now()) {
		return time.Time{}, fmt.Errorf("--start is %q: give a day from 2000-01-01 to today (UTC), as YYYY-MM-DD", text)
	}
	return start, nil
}

func printSummary(w io.Writer, doc *tab.Document, files tab.Files) {
	fmt.Fprintln(w, doc.Chip.Text)
	for _, line := range doc.Chip.Details {
		fmt.Fprintln(w, "  "+terminal.Clean(line))
	}
	fmt.Fprintln(w, "wrote", terminal.Clean(files.Page))
}
