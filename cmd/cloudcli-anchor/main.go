// Command cloudcli-anchor tries a pattern on a JavaScript file.
package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const (
	maxFileSize = 128 << 20
	maxShown    = 20
)

type place struct {
	Offset int               `json:"offset"`
	Text   string            `json:"text"`
	Names  map[string]string `json:"names,omitempty"`
}

type result struct {
	Count   int     `json:"count"`
	Matches []place `json:"matches"`
	Nearest *place  `json:"nearest,omitempty"`
}

func main() {
	var asJSON bool
	root := &cobra.Command{
		Use:   "cloudcli-anchor PATTERN FILE",
		Short: "Try a pattern on a JavaScript file",
		Long: `Try a pattern on a JavaScript file ("-" for stdin), and show each match with its
names, or the nearest miss. Exit 1 unless it matches exactly once.

  «name»    an identifier; every hole of one name must agree
  «name…»   code with balanced brackets ("..." will do for "…")
  «_» «…»   the same two, unnamed
  ⟦ ⟧       the part that an edit would change`,
		Example: `  cloudcli-anchor '[«tab»,«setTab»]=«react».useState("projects")' dist/assets/index-sFfz8iBR.js`,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := try(args[0], args[1])
			if err != nil {
				return cli.BadInput(err)
			}
			if asJSON {
				err = cli.PrintJSON(cmd.OutOrStdout(), found)
			} else {
				found.print(cmd.OutOrStdout())
			}
			if err == nil && found.Count != 1 {
				return cli.ErrReported
			}
			return err
		},
	}
	root.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	cli.Main(root)
}

func try(source, file string) (result, error) {
	pattern, err := anchor.Compile(source)
	if err != nil {
		return result{}, err
	}
	src, err := read(file)
	if err != nil {
		return result{}, err
	}
	matches, err := pattern.FindAll(src)
	if err != nil {
		return result{}, err
	}
	found := result{Count: len(matches), Matches: []place{}}
	for _, m := range matches[:min(len(matches), maxShown)] {
		found.Matches = append(found.Matches, place{m.Start, anchor.Excerpt(src, m.Start, m.End), m.Names})
	}
	if len(matches) == 0 {
		_, err := pattern.Find(src)
		if miss, ok := errors.AsType[*anchor.MissError](err); ok && len(miss.Places) > 0 {
			found.Nearest = &place{Offset: miss.Places[0].Offset, Text: miss.Places[0].Text}
		}
	}
	return found, nil
}

func read(file string) ([]byte, error) {
	in := os.Stdin
	if file != "-" {
		var err error
		if in, err = os.Open(file); err != nil {
			return nil, err
		}
		defer in.Close()
	}
	src, err := textfile.ReadBytes(in, maxFileSize)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s is %w\nhint: name a single script", file, err)
	}
	return src, err
}

func (r result) print(w io.Writer) {
	for _, m := range r.Matches {
		fmt.Fprintf(w, "byte %d: %s\n", m.Offset, terminal.Clean(m.Text))
		for _, name := range slices.Sorted(maps.Keys(m.Names)) {
			fmt.Fprintf(w, "  «%s» = %.200s\n", name, terminal.Clean(m.Names[name]))
		}
	}
	if r.Nearest != nil {
		fmt.Fprintf(w, "nearest, at byte %d: %s\n", r.Nearest.Offset, terminal.Clean(r.Nearest.Text))
	}
	if r.Count == 1 {
		fmt.Fprintln(w, "1 match")
	} else {
		fmt.Fprintf(w, "%d matches, want 1\n", r.Count)
	}
}
