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
		if budget.Forecast != nil && !budget.Forecast.CapHit.IsZero() {
			log.Printf("at this pace, %s runs out on %s", budget.Title(), budget.Forecast.CapHit.Format(time.DateOnly))
		}
	}
	if err := (page.Page{Report: report}).Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
