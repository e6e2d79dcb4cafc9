package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

func tableCommand(use string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     use,
		Short:   "List models and their prices, with your corrections from models.json",
		Example: "  cloudcli-models table us.anthropic.claude-sonnet-5-5-v1:0 --at 2026-10-01",
	}
	asJSON := jsonFlag(cmd)
	day := cmd.Flags().String("at", "", "show the prices of this `day` (YYYY-MM-DD); JSON has every day's")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		at := time.Now()
		if *day != "" {
			var err error
			if at, err = time.Parse(time.DateOnly, *day); err != nil {
				return cli.BadInput(fmt.Errorf("--at is %q: write the day as YYYY-MM-DD", *day))
			}
		}
		chosen, err := chooseModels(ids)
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), map[string]any{"models": chosen})
		}
		note(cmd, "US dollars per million tokens on %s", at.UTC().Format(time.DateOnly))
		return printRows(cmd.OutOrStdout(), priceRows(chosen, at))
	}
	return cmd
}

func loadTable() (table *models.Table, path string, err error) {
	s, err := cli.Settings()
	if err != nil {
		return nil, "", err
	}
	if table, err = models.Load(s.ModelsFile()); err != nil {
		return nil, "", cli.BadInput(err)
	}
	return table, s.ModelsFile(), nil
}

func chooseModels(ids []string) ([]*models.Model, error) {
	table, path, err := loadTable()
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return table.All(), nil
	}
	var chosen []*models.Model
	for _, id := range ids {
		m, ok := table.Lookup(id)
		if !ok {
			return nil, cli.BadInput(fmt.Errorf("%q is not in the table\nhint: add it to %s or run \"cloudcli-models import\"; for an alias, run \"cloudcli-models menu\"", id, path))
		}
		chosen = append(chosen, m)
	}
	return chosen, nil
}

func priceRows(chosen []*models.Model, at time.Time) [][]string {
	rows := [][]string{{"MODEL", "CONTEXT", "INPUT", "OUTPUT", "READ", "WRITE 5M", "WRITE 1H", "FAST"}}
	for _, m := range chosen {
		price, window, fast := m.PriceAt(at), "-", "-"
		if m.Window > 0 {
			window = modelmenu.Tokens(m.Window)
		}
		if price.Fast != 1 {
			fast = fmt.Sprintf("x%g", price.Fast)
		}
		row := func(name string, r models.Rates) {
			rate := modelmenu.Rate
			rows = append(rows, []string{name, window, rate(r.Input), rate(r.Output), rate(r.CacheRead), rate(r.CacheWrite5m), rate(r.CacheWrite1h), fast})
		}
		row(m.ID, price.Rates)
		for _, tier := range append([]models.Tier{price.LongPrompt}, price.LongerPrompts...) {
			if tier.Above > 0 {
				row("  above "+modelmenu.Tokens(int(tier.Above)), tier.Rates)
			}
		}
		if price.Peak != nil {
			row("  in peak hours", price.Rates.Times(price.Peak.Times))
		}
	}
	return rows
}
