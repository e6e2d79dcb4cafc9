// Command cloudcli-models shows the table of models, the model menu and the
// gateway's pins, and imports prices.
package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
)

func main() {
	root := tableCommand("cloudcli-models")
	root.Short = "Show models, their prices and what each alias means here"
	root.Args = cobra.NoArgs
	root.Example = `  cloudcli-models                 # every model and its price
  cloudcli-models menu            # what CloudCLI's model menu shows
  cloudcli-models pin             # which model each family is pinned to behind a gateway`
	root.AddCommand(tableCommand("table [MODEL...]"), menuCommand(), pinCommand(), importCommand())
	cli.Main(root)
}

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

// printRows aligns rows, whose cells can come from a gateway or a file.
func printRows(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = terminal.Clean(cell)
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

func note(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), terminal.Clean(fmt.Sprintf(format, args...)))
}
