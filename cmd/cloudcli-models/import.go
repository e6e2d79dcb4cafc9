package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/modelsetup"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE|URL [MODEL...]",
		Short: "Add the models that the table lacks from LiteLLM's price file",
		Long: `Add the models that the table lacks from LiteLLM's price file to models.json.
It reads Anthropic's models, or the entries that you name.`,
		Example: "  cloudcli-models import " + modelsetup.PriceFileURL,
		Args:    cobra.MinimumNArgs(1),
	}
	asJSON := jsonFlag(cmd)
	update := cmd.Flags().Bool("update", false, "also take prices that differ from the table's, from today on")
	dryRun := cmd.Flags().Bool("dry-run", false, "write nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		table, path, err := loadTable()
		if err != nil {
			return err
		}
		priceFile, err := readPriceFile(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		found, err := modelmenu.Import(priceFile, table, time.Now(), args[1:]...)
		if err != nil {
			return cli.BadInput(fmt.Errorf("read the price file: %w", err))
		}
		taken, left := []modelmenu.Imported{}, []modelmenu.Imported{}
		for _, model := range found {
			if model.New || *update {
				taken = append(taken, model)
			} else {
				left = append(left, model)
			}
		}
		switch {
		case len(taken) == 0:
			note(cmd, "nothing to add")
		case *dryRun:
			note(cmd, "would write %s", path)
		default:
			if err := modelsetup.SavePrices(path, taken); err != nil {
				return err
			}
			note(cmd, "wrote %s", path)
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), map[string]any{"taken": taken, "left": left})
		}
		return printRows(cmd.OutOrStdout(), importRows(found, *update))
	}
	return cmd
}

func readPriceFile(ctx context.Context, source string) ([]byte, error) {
	if strings.Contains(source, "://") {
		return modelsetup.DownloadPriceFile(ctx, source)
	}
	text, err := textfile.ReadFile(source, modelsetup.MaxPriceFileSize)
	if err != nil {
		return nil, cli.BadInput(err)
	}
	return text, nil
}

func importRows(found []modelmenu.Imported, update bool) (rows [][]string) {
	for _, model := range found {
		outcome := "differs from the table; --update takes it"
		if model.New {
			outcome = "new"
		} else if update {
			outcome = "changed from today"
		}
		price, rate := model.Correction.Prices[0], modelmenu.Rate
		rows = append(rows, []string{model.ID, rate(*price.Input) + " in", rate(*price.Output) + " out", rate(*price.CacheRead) + " read", outcome})
	}
	return rows
}
