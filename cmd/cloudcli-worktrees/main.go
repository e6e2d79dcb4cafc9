// Command cloudcli-worktrees groups paths by git repository.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/worktree"
)

func main() {
	var asJSON, places, transcripts bool
	root := &cobra.Command{
		Use:   "cloudcli-worktrees [--json] PATH...",
		Short: "Group paths by git repository",
		Long: `Lists the repository that each path belongs to, with all its checkouts and their branches.
A path that no longer exists joins the repository whose path it extends.`,
		Example: `  cloudcli-worktrees ~/src/*
  cloudcli-worktrees --json .
  cloudcli-worktrees --transcripts ~/.claude/projects/*/*.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			out := cmd.OutOrStdout()
			if slices.Contains(paths, "") {
				return cli.BadInput(errors.New(`a path is empty: give "." for this folder`))
			}
			if transcripts {
				return printDirectories(out, paths, asJSON)
			}
			groups, err := worktree.Group(cmd.Context(), paths)
			switch {
			case err != nil:
				return err
			case places:
				return cli.PrintJSON(out, struct {
					worktree.Groups
					Places map[string]worktree.Place `json:"places"`
				}{groups, groups.Places})
			case asJSON:
				return cli.PrintJSON(out, groups)
			}
			_, err = io.WriteString(out, table(groups))
			return err
		},
	}
	root.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	root.Flags().BoolVar(&places, "places", false, "print JSON that also gives the checkout of each PATH")
	root.Flags().BoolVar(&transcripts, "transcripts", false, "each PATH is a Claude Code transcript: print the directory it belongs to")
	root.MarkFlagsMutuallyExclusive("places", "transcripts")
	cli.Main(root)
}

func table(groups worktree.Groups) string {
	var out strings.Builder
	for _, repo := range groups.Repositories {
		fmt.Fprintln(&out, terminal.Clean(repo.Root))
		width := func(c worktree.Checkout) int { return uniseg.StringWidth(terminal.Clean(c.Path)) }
		widest := 0
		for _, checkout := range repo.Checkouts {
			widest = max(widest, width(checkout))
		}
		for _, checkout := range repo.Checkouts {
			padding := strings.Repeat(" ", widest-width(checkout))
			fmt.Fprintln(&out, terminal.Clean("  "+checkout.Path+padding+"  "+state(checkout)))
		}
	}
	if len(groups.Ungrouped) > 0 {
		fmt.Fprintln(&out, "ungrouped")
	}
	for _, path := range groups.Ungrouped {
		fmt.Fprintln(&out, "  "+terminal.Clean(path))
	}
	return out.String()
}

func state(checkout worktree.Checkout) string {
	switch {
	case checkout.Deleted:
		return strings.TrimSpace(checkout.Branch + " (deleted)")
	case checkout.Detached:
		return "(detached)"
	}
	return checkout.Branch
}

func printDirectories(out io.Writer, paths []string, asJSON bool) error {
	type entry struct {
		Path      string `json:"path"`
		Directory string `json:"directory"`
	}
	var entries []entry
	var lines strings.Builder
	for _, path := range paths {
		directory, err := transcript.Directory(path)
		if err != nil {
			return cli.BadInput(err)
		}
		entries = append(entries, entry{path, directory})
		fmt.Fprintf(&lines, "%s\t%s\n", terminal.Clean(path), terminal.Clean(cmp.Or(directory, "- (no cwd)")))
	}
	if asJSON {
		return cli.PrintJSON(out, map[string][]entry{"transcripts": entries})
	}
	_, err := io.WriteString(out, lines.String())
	return err
}
