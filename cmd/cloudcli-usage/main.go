// Command cloudcli-usage reports what the calls of coding agents are worth at API rates.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/version"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func main() {
	// A usual run ends before it has allocated 32 MB, and collecting on the way would
	// be wasted time. One that does get there goes on at the normal pace.
	debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 100)

	root := periodsCommand(usage.Daily)
	root.Use = "cloudcli-usage"
	root.Short = "Exact costs of coding agents, kept for good"
	root.Long = `Reports what the calls of coding agents are worth at API rates. With no command, it is "daily".

A report covers all agents, unless one's name comes before the command:
` + agentNames() + `.

Every run adds new calls to a ledger, which keeps them after an agent has deleted
its logs. The flags and the JSON are those of ccusage.`
	root.Example = `  cloudcli-usage --last 7 --breakdown
  cloudcli-usage monthly --csv > usage.csv
  cloudcli-usage codex session
  cloudcli-usage turns`
	cobra.EnableCommandSorting = false
	root.AddCommand(periodsCommand(usage.Daily), periodsCommand(usage.Weekly), periodsCommand(usage.Monthly),
		sessionCommand(), blocksCommand(), projectsCommand(), turnsCommand(), pricesCommand(),
		statusCommand(), sourcesCommand(), exportCommand(), importCommand(), recordCommand())
	for _, cmd := range root.Commands() {
		cmd.Version = version.String() // ccusage takes --version anywhere
	}
	takeAgent(root, os.Args[1:])
	cli.Main(root)
}
