// This program writes a LiteLLM key's spend report to standard output, as a page.
//
//	LITELLM_BASE_URL=https://proxy.example.com LITELLM_TOKEN=sk-… go run ./examples/litellm > cost.html
package main

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/litellm"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
)

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	client := litellm.Client{BaseURL: os.Getenv("LITELLM_BASE_URL"), Token: os.Getenv("LITELLM_TOKEN")}
	report, err := client.Report(ctx, litellm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, budget := range report.Budgets {
		if forecast := budget.Forecast; forecast != nil && !forecast.CapHit.IsZero() {
			log.Printf("%s runs out on %s, if its counter was at $0 on %s",
				budget.Title(), forecast.CapHit.Format(time.DateOnly), forecast.Since.Format(time.DateOnly))
		}
	}
	if err := (page.Page{Report: report}).Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
